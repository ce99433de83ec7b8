// Accepts exactly one Block Game board.
#include <map>
#include <set>
#include <utility>

#include "validator.hpp"

constexpr int SHORTEST = 4, LONGEST = 50, LARGEST = 200, MAY_BE_OBLONG = 0;

// An L, J or T is a line of three and a fourth cell, in a box of six.
static bool isPiece(const std::set<std::pair<int, int>>& cells) {
    std::set<int> rows, cols;
    bool hasLine = false;
    for (const auto& [row, col] : cells) {
        rows.insert(row);
        cols.insert(col);
        hasLine = hasLine || (cells.count({row, col + 1}) && cells.count({row, col + 2})) ||
                  (cells.count({row + 1, col}) && cells.count({row + 2, col}));
    }
    const int box = (*rows.rbegin() - *rows.begin() + 1) * (*cols.rbegin() - *cols.begin() + 1);
    return cells.size() == 4 && box == 6 && hasLine;
}

int main() {
    const int rows = readNumber(SHORTEST, LONGEST);
    int cols = rows;
    if (MAY_BE_OBLONG && std::cin.peek() == ' ') {
        readSeparator(' ');
        cols = readNumber(SHORTEST, LONGEST);
    }
    readSeparator('\n');
    std::map<int, std::set<std::pair<int, int>>> pieces;
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            pieces[readNumber(0, LARGEST)].insert({row, col});
            readSeparator(col + 1 < cols ? ' ' : '\n');
        }
    }
    for (const auto& [id, cells] : pieces) {
        require(id == 0 || isPiece(cells), "the cells of each number to be an L, J or T");
    }
    return accept();
}
