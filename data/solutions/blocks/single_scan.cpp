// A wrong solution to Block Game: it looks at each piece only once.

#include <algorithm>
#include <vector>

using namespace std;

int solution(vector<vector<int>> board) {
    const int side = static_cast<int>(board.size());
    vector<vector<pair<int, int>>> pieces(201);
    vector<int> order;
    for (int row = 0; row < side; row++) {
        for (int col = 0; col < side; col++) {
            int id = board[row][col];
            if (id != 0 && pieces[id].empty()) order.push_back(id);
            pieces[id].push_back({row, col});
        }
    }
    int removed = 0;
    for (int id : order) {
        int top = side, left = side, bottom = 0, right = 0;
        for (auto [row, col] : pieces[id]) {
            top = min(top, row), left = min(left, col), bottom = max(bottom, row), right = max(right, col);
        }
        bool is_free = true;
        for (int row = top; row <= bottom; row++) {
            for (int col = left; col <= right; col++) {
                for (int above = 0; above <= row && board[row][col] != id; above++) is_free &= board[above][col] == 0;
            }
        }
        if (!is_free) continue;
        for (auto [row, col] : pieces[id]) board[row][col] = 0;
        removed++;
    }
    return removed;
}
