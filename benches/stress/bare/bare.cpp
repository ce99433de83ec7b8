// Calls a solution COUNT times on the 30x30 boards of a file, and prints the sum of the answers.

#include <fstream>
#include <iostream>
#include <string>
#include <vector>

int solution(int m, int n, std::vector<std::string> board);

int main(int, char **arguments) {
    std::ifstream file(arguments[1]);
    std::vector<std::vector<std::string>> boards;
    for (int m, n; file >> m >> n;) {
        for (std::string &row : boards.emplace_back(m)) file >> row;
    }
    long sum = 0;
    for (long index = 0, count = std::stol(arguments[2]); index < count; index++) {
        sum += solution(30, 30, boards[index % boards.size()]);
    }
    std::cout << sum << '\n';
}
