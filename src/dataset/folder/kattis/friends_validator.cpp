// Accepts exactly one Friends 4 Block board.
#include <set>

#include "validator.hpp"

constexpr int SHORTEST = 2, LONGEST = 30, LARGEST = 'Z';

int main() {
    const int rows = readNumber(SHORTEST, LONGEST);
    readSeparator(' ');
    const int cols = readNumber(SHORTEST, LONGEST);
    readSeparator('\n');
    std::set<int> seen;
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            const int tile = std::cin.get();
            require(std::isalpha(tile) && tile <= LARGEST, "a tile");
            require(seen.count(tile ^ ('a' ^ 'A')) == 0, "each letter in one case");
            seen.insert(tile);
        }
        readSeparator('\n');
    }
    return accept();
}
