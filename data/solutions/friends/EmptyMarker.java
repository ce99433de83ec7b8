import java.util.ArrayList;
import java.util.List;

/** A wrong solution to Friends 4 Block, which passes the official examples. */
class Solution {
    public int solution(int m, int n, String[] board) {
        List<StringBuilder> columns = new ArrayList<>();
        for (int col = 0; col < n; col++) {
            columns.add(new StringBuilder());
            for (String row : board) {
                columns.get(col).append(row.charAt(col));
            }
        }
        int removed = 0;
        while (true) {
            List<int[]> squares = new ArrayList<>();
            for (int col = 0; col + 1 < n; col++) {
                for (int row = 0; row + 1 < m; row++) {
                    String four = columns.get(col).substring(row, row + 2) + columns.get(col + 1).substring(row, row + 2);
                    if (four.charAt(0) != 'X' && four.equals(four.substring(0, 1).repeat(4))) {
                        squares.add(new int[] {row, col});
                    }
                }
            }
            if (squares.isEmpty()) {
                return removed;
            }
            for (int[] square : squares) {
                for (int cell = 0; cell < 4; cell++) {
                    StringBuilder column = columns.get(square[1] + cell % 2);
                    removed += column.charAt(square[0] + cell / 2) == 'X' ? 0 : 1;
                    column.setCharAt(square[0] + cell / 2, 'X');
                }
            }
            for (StringBuilder column : columns) {
                String kept = column.toString().replace("X", "");
                column.replace(0, m, "X".repeat(m - kept.length()) + kept);
            }
        }
    }
}
