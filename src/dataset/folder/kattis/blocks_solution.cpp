// Solves one Block Game board.
#include <algorithm>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

using Board = std::vector<std::vector<int>>;
using Cells = std::vector<std::pair<size_t, size_t>>;

// The piece's box is every row of it with every column of it.
static bool canGo(const Board& board, int id, const Cells& cells) {
    for (const auto& inRow : cells) {
        for (const auto& inColumn : cells) {
            const size_t row = inRow.first, col = inColumn.second;
            for (size_t above = 0; board[row][col] != id && above <= row; above++) {
                if (board[above][col] != 0) return false;
            }
        }
    }
    return true;
}

int main() {
    Board board;
    std::map<int, Cells> pieces;
    std::string line;
    std::getline(std::cin, line);
    while (std::getline(std::cin, line)) {
        std::istringstream numbers(line);
        std::vector<int> row;
        for (int id = 0; numbers >> id; row.push_back(id)) {
            if (id != 0) pieces[id].emplace_back(board.size(), row.size());
        }
        board.push_back(row);
    }
    const size_t total = pieces.size();
    while (true) {
        const auto going = std::find_if(pieces.begin(), pieces.end(),
                                        [&](const auto& piece) { return canGo(board, piece.first, piece.second); });
        if (going == pieces.end()) break;
        for (const auto& [row, col] : going->second) board[row][col] = 0;
        pieces.erase(going);
    }
    std::cout << total - pieces.size() << '\n';
}
