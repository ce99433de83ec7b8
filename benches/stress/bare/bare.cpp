// Calls a solution COUNT times on a file's square boards of one size, and prints the sum of the answers.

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
    const int side = static_cast<int>(boards[0].size());
    long sum = 0;
    for (long index = 0, count = std::stol(arguments[2]); index < count; index++) {
        sum += solution(side, side, boards[index % boards.size()]);
    }
    std::cout << sum << '\n';
}
