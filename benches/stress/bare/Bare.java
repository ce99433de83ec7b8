import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Calls a solution COUNT times on the 30x30 boards of a file, and prints the sum of the answers. */
final class Bare {
    private Bare() {}

    public static void main(String[] arguments) throws IOException {
        List<String> lines = Files.readAllLines(Path.of(arguments[0]));
        String[][] boards = new String[lines.size() / 31][];
        for (int board = 0; board < boards.length; board++) {
            boards[board] = lines.subList(31 * board + 1, 31 * board + 31).toArray(new String[0]);
        }
        long sum = 0;
        for (int index = 0, count = Integer.parseInt(arguments[1]); index < count; index++) {
            sum += new Solution().solution(30, 30, boards[index % boards.length]);
        }
        System.out.println(sum);
    }
}
