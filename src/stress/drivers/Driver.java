import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Calls a Java solution for `bitfall stress`. session.rs describes the protocol. */
final class Driver {
    private static final Class<?>[] FRIENDS = {int.class, int.class, String[].class};
    private static final Class<?>[] BLOCKS = {int[][].class};

    private final DataInputStream requests = new DataInputStream(new FileInputStream("/dev/fd/3"));
    private final OutputStream replies = new FileOutputStream("/dev/fd/4", true);
    private final OutputStream bell = new FileOutputStream("/dev/fd/5", true);
    private final PrintStream log =
            new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)), false, UTF_8);
    private final Map<String, byte[]> classes = new TreeMap<>();
    private final String wanted;
    private Copy copy;
    private boolean isUsed;
    /** The static fields of a copy that is never called. */
    private Object[] untouched;

    private Driver(String path, String wanted) throws IOException {
        this.wanted = wanted;
        try (DataInputStream in = new DataInputStream(new FileInputStream(path))) {
            for (int left = in.readInt(); left > 0; left--) {
                classes.put(in.readUTF(), in.readNBytes(in.readInt()));
            }
        }
        System.setOut(log);
        System.setErr(log);
        // For a solution that calls `System.exit`. A lambda would slow every start.
        Runtime.getRuntime().addShutdownHook(new Thread() {
            @Override
            public void run() {
                log.flush();
            }
        });
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        new Driver(arguments[0], arguments[1]).serve();
    }

    private void serve() throws IOException, ReflectiveOperationException {
        copy = new Copy();
        reply(copy.method == null ? "missing" : (copy.isFriends ? "friends " : "blocks ") + copy.receiver());
        byte[] payload = {};
        while (true) {
            log.flush();
            bell.write(new byte[] {'0', '\n'});
            int length = Integer.reverseBytes(requests.readInt());
            int stride = Integer.reverseBytes(requests.readInt());
            payload = payload.length < length ? new byte[length] : payload;
            requests.readFully(payload, 0, length);
            try {
                play(payload, length, stride);
            } catch (InvocationTargetException error) {
                reply("!" + show(error.getCause()));
            } catch (LinkageError error) {
                reply("!" + show(error.getCause() == null ? error : error.getCause()));
            }
        }
    }

    private void play(byte[] payload, int length, int stride) throws IOException, ReflectiveOperationException {
        for (int start = 0, index = 0; start < length; index++) {
            if (isUsed && index % stride == 0 && hasChanged()) {
                copy = new Copy();
            }
            isUsed = true;
            Object value = copy.call(payload, start);
            if (value instanceof Number && ((Number) value).longValue() == ((Number) value).doubleValue()) {
                reply(Long.toString(((Number) value).longValue()));
            } else {
                reply("?" + oneLine(value instanceof String ? "\"" + value + "\"" : String.valueOf(value)));
            }
            start += 2 + payload[start] * payload[start + 1];
        }
    }

    /** Classes whose static fields are as they began are as good as new, and keep their compiled code. */
    private boolean hasChanged() throws ReflectiveOperationException {
        try {
            untouched = untouched == null ? new Copy().statics() : untouched;
            return !Objects.deepEquals(untouched, copy.statics());
        } catch (LinkageError error) {
            return true;
        }
    }

    private void reply(String line) throws IOException {
        replies.write(line.concat("\n").getBytes(UTF_8));
    }

    private static String oneLine(String text) {
        return text.substring(0, Math.min(text.length(), 200)).replace('\n', ' ');
    }

    /** Prints an error with the solution's first few frames, and sums it up. */
    private String show(Throwable error) {
        log.println(error);
        int shown = 0;
        for (StackTraceElement frame : error.getStackTrace()) {
            if (classes.containsKey(frame.getClassName()) && shown++ < 8) {
                log.println("    at " + frame);
            }
        }
        return oneLine(error.toString());
    }

    /** The solution's classes, with static fields of their own. */
    private final class Copy extends ClassLoader {
        private Method method;
        private boolean isFriends;
        private Constructor<?> constructor;

        Copy() throws ClassNotFoundException {
            super(ClassLoader.getPlatformClassLoader());
            for (String name : classes.keySet()) {
                for (Method candidate : loadClass(name).getDeclaredMethods()) {
                    boolean isPreferred = method == null || name.equals("Solution") || name.endsWith(".Solution");
                    if (isPreferred && fits(candidate)) {
                        method = candidate;
                        method.setAccessible(true);
                        isFriends = method.getParameterCount() == FRIENDS.length;
                    }
                }
            }
        }

        private boolean fits(Method candidate) {
            Class<?>[] parameters = candidate.getParameterTypes();
            return candidate.getName().equals("solution")
                    && !Modifier.isAbstract(candidate.getModifiers())
                    && (Arrays.equals(parameters, FRIENDS) && !wanted.equals("blocks")
                            || Arrays.equals(parameters, BLOCKS) && !wanted.equals("friends"));
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] code = classes.get(name);
            if (code == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, code, 0, code.length);
        }

        String receiver() {
            String owner = method.getDeclaringClass().getSimpleName();
            return Modifier.isStatic(method.getModifiers()) ? owner + "." : "new " + owner + "().";
        }

        Object[] statics() throws ReflectiveOperationException {
            List<Object> values = new ArrayList<>();
            for (String name : classes.keySet()) {
                for (Field field : loadClass(name).getDeclaredFields()) {
                    if (Modifier.isStatic(field.getModifiers())) {
                        field.setAccessible(true);
                        values.add(field.get(null));
                    }
                }
            }
            return values.toArray();
        }

        /** Calls the method, of a new instance, on the board at `start`. */
        Object call(byte[] payload, int start) throws ReflectiveOperationException {
            int rows = payload[start];
            int cols = payload[start + 1];
            Object[] board = isFriends ? new String[rows] : new int[rows][];
            for (int row = 0, at = start + 2; row < rows; row++, at += cols) {
                board[row] = isFriends ? new String(payload, at, cols, ISO_8859_1) : ids(payload, at, cols);
            }
            Object[] parts = isFriends ? new Object[] {rows, cols, board} : new Object[] {board};
            if (Modifier.isStatic(method.getModifiers())) {
                return method.invoke(null, parts);
            }
            constructor = constructor == null ? simplest(method.getDeclaringClass()) : constructor;
            return method.invoke(construct(constructor), parts);
        }
    }

    private static int[] ids(byte[] payload, int start, int count) {
        int[] ids = new int[count];
        for (int col = 0; col < count; col++) {
            ids[col] = payload[start + col] & 0xFF;
        }
        return ids;
    }

    private static Constructor<?> simplest(Class<?> type) throws NoSuchMethodException {
        boolean isInner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        Constructor<?> found =
                isInner ? type.getDeclaredConstructor(type.getEnclosingClass()) : type.getDeclaredConstructor();
        found.setAccessible(true);
        return found;
    }

    /** An inner class needs an instance of its outer one. */
    private static Object construct(Constructor<?> constructor) throws ReflectiveOperationException {
        return constructor.getParameterCount() == 0
                ? constructor.newInstance()
                : constructor.newInstance(construct(simplest(constructor.getParameterTypes()[0])));
    }
}
