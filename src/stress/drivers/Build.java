import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Compiles the driver, and a solution whatever its package and classes are called.
 *
 * <p>The solution's classes go into one file, so that no name has to suit the file system.
 */
final class Build {
    private static final Pattern TEST_LIBRARY = Pattern.compile("\\b(junit|assertj|hamcrest|testng)\\.");
    private static final Pattern TEST_ANNOTATION = Pattern.compile("^@[\\w.]*(Test|Before|After|Display|Disabled)");

    private Build() {}

    public static void main(String[] arguments) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        TreeMap<String, byte[]> classes = new TreeMap<>();
        JavaFileManager files = new Collector(compiler.getStandardFileManager(null, null, null), classes);
        List<String> options = List.of("-proc:none", "-nowarn", "-Xmaxerrs", "5", "-cp", "none");
        Source source = new Source(withoutTests(compiler, Files.readString(Path.of("submission.java"))));
        if (!compiler.getTask(null, files, null, options, null, List.of(source)).call()) {
            System.exit(1);
        }
        try (DataOutputStream out = new DataOutputStream(new FileOutputStream("submission.classes"))) {
            out.writeInt(classes.size());
            for (String name : classes.keySet()) {
                out.writeUTF(name);
                out.writeInt(classes.get(name).length);
                out.write(classes.get(name));
            }
        }
        System.exit(compiler.run(null, null, null, "-proc:none", "-XDstringConcat=inline", "Driver.java"));
    }

    /** Blanks what needs a test library, which is not installed. Lines keep their numbers. */
    private static String withoutTests(JavaCompiler compiler, String text) throws IOException {
        if (!TEST_LIBRARY.matcher(text).find()) {
            return text;
        }
        JavacTask task = (JavacTask) compiler.getTask(null, null, unheard -> {}, null, null, List.of(new Source(text)));
        CompilationUnitTree unit = task.parse().iterator().next();
        SourcePositions positions = Trees.instance(task).getSourcePositions();
        char[] kept = text.toCharArray();
        new TreeScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void unused) {
                if (isForTests(tree)) {
                    for (long at = positions.getStartPosition(unit, tree); at < positions.getEndPosition(unit, tree); at++) {
                        kept[(int) at] = kept[(int) at] == '\n' ? '\n' : ' ';
                    }
                }
                return super.scan(tree, unused);
            }
        }.scan(unit, null);
        return new String(kept);
    }

    private static boolean isForTests(Tree tree) {
        if (tree instanceof MethodTree) {
            MethodTree method = (MethodTree) tree;
            return method.getName().contentEquals("main")
                    || method.getModifiers().getAnnotations().stream().anyMatch(Build::isForTests);
        }
        Pattern mark = tree instanceof ImportTree ? TEST_LIBRARY : TEST_ANNOTATION;
        return (tree instanceof ImportTree || tree instanceof AnnotationTree) && mark.matcher(tree.toString()).find();
    }

    private static final class Source extends SimpleJavaFileObject {
        private final String text;

        Source(String text) {
            super(URI.create("text:/submission.java"), Kind.SOURCE);
            this.text = text;
        }

        @Override
        public String getName() {
            return "submission.java";
        }

        @Override
        public CharSequence getCharContent(boolean ignoresErrors) {
            return text;
        }

        @Override
        public boolean isNameCompatible(String name, Kind kind) {
            return !name.endsWith("-info");
        }
    }

    private static final class Collector extends ForwardingJavaFileManager<JavaFileManager> {
        private final TreeMap<String, byte[]> classes;

        Collector(JavaFileManager files, TreeMap<String, byte[]> classes) {
            super(files);
            this.classes = classes;
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject source) {
            return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            classes.put(name, toByteArray());
                        }
                    };
                }
            };
        }
    }
}
