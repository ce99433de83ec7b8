// A right solution to Friends 4 Block.

#include <string>
#include <vector>

using namespace std;

int solution(int m, int n, vector<string> board) {
    int removed = 0;
    for (int before = -1; before < removed;) {
        before = removed;
        vector<vector<bool>> matched(m, vector<bool>(n));
        for (int row = 0; row + 1 < m; row++) {
            for (int col = 0; col + 1 < n; col++) {
                char tile = board[row][col];
                if (tile != ' ' && tile == board[row][col + 1] && tile == board[row + 1][col] &&
                    tile == board[row + 1][col + 1]) {
                    matched[row][col] = matched[row][col + 1] = true;
                    matched[row + 1][col] = matched[row + 1][col + 1] = true;
                }
            }
        }
        for (int col = 0; col < n; col++) {
            int free = m - 1;
            for (int row = m - 1; row >= 0; row--) {
                if (!matched[row][col]) board[free--][col] = board[row][col];
            }
            for (; free >= 0; free--, removed++) board[free][col] = ' ';
        }
    }
    return removed;
}
