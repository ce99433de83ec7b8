import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Calls a solution COUNT times on a file's square boards of one size, and prints the sum of the answers. */
final class Bare {
    private Bare() {}

    public static void main(String[] arguments) throws IOException {
        List<String> lines = Files.readAllLines(Path.of(arguments[0]));
        int side = Integer.parseInt(lines.get(0).split(" ")[0]);
        String[][] boards = new String[lines.size() / (side + 1)][];
        for (int board = 0; board < boards.length; board++) {
            int top = (side + 1) * board + 1;
            boards[board] = lines.subList(top, top + side).toArray(new String[0]);
        }
        long sum = 0;
        for (int index = 0, count = Integer.parseInt(arguments[1]); index < count; index++) {
            sum += new Solution().solution(side, side, boards[index % boards.length]);
        }
        System.out.println(sum);
    }
}
