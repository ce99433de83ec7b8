/** A right solution to Friends 4 Block. */
class Solution {
    static final char EMPTY = ' ';

    public int solution(int m, int n, String[] board) {
        char[][] grid = new char[m][];
        for (int row = 0; row < m; row++) {
            grid[row] = board[row].toCharArray();
        }
        int removed = 0;
        for (int before = -1; before < removed; ) {
            before = removed;
            boolean[][] matched = new boolean[m][n];
            for (int row = 0; row + 1 < m; row++) {
                for (int col = 0; col + 1 < n; col++) {
                    char tile = grid[row][col];
                    if (tile != EMPTY && tile == grid[row][col + 1]
                            && tile == grid[row + 1][col] && tile == grid[row + 1][col + 1]) {
                        matched[row][col] = matched[row][col + 1] = true;
                        matched[row + 1][col] = matched[row + 1][col + 1] = true;
                    }
                }
            }
            for (int col = 0; col < n; col++) {
                int free = m - 1;
                for (int row = m - 1; row >= 0; row--) {
                    if (!matched[row][col]) {
                        grid[free--][col] = grid[row][col];
                    }
                }
                for (; free >= 0; free--) {
                    grid[free][col] = EMPTY;
                    removed++;
                }
            }
        }
        return removed;
    }
}
