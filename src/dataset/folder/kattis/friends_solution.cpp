// Solves one Friends 4 Block board.
#include <algorithm>
#include <functional>
#include <iostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

int main() {
    size_t rows = 0, cols = 0;
    std::cin >> rows >> cols;
    // A column is a stack of tiles from the floor up, so erasing a tile lets the rest fall.
    std::vector<std::string> columns(cols, std::string(rows, ' '));
    for (size_t height = rows; height-- > 0;) {
        for (std::string& column : columns) std::cin >> column[height];
    }
    size_t removed = 0;
    while (true) {
        // The highest first, so that the heights of those still to go stay true.
        std::set<std::pair<size_t, size_t>, std::greater<>> matched;
        for (size_t col = 0; col + 1 < cols; col++) {
            const std::string &left = columns[col], &right = columns[col + 1];
            for (size_t height = 0; height + 1 < std::min(left.size(), right.size()); height++) {
                const char tile = left[height];
                if (left[height + 1] == tile && right[height] == tile && right[height + 1] == tile) {
                    matched.insert({{height, col}, {height + 1, col}, {height, col + 1}, {height + 1, col + 1}});
                }
            }
        }
        if (matched.empty()) break;
        for (const auto& [height, col] : matched) columns[col].erase(height, 1);
        removed += matched.size();
    }
    std::cout << removed << '\n';
}
