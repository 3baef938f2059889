import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * The reset server for Java and Kotlin. It follows protocol.rs, and needs only Java 8.
 *
 * <p>Each run gets its own class loader, so its static fields start anew. The classes of the
 * platform are shared. So a run is abandoned if its code names a part of them that could keep state.
 */
public final class HackwoodServer {
    private static final int CONTROL = 3, LONGEST_REQUEST = 64 << 10;
    private static final long READY = 1, ENDED = 2, ABANDONED = 4;

    /** A program's references to the fields of FileDescriptor lead here. */
    public static FileDescriptor in, out, err;

    private static volatile Run current;

    /** A program's calls of System.exit lead here. */
    public static void exit(int code) {
        current.end(ENDED, code);
        throw new Error("the program has exited");
    }

    /** The arguments are the program's class path and its main class. */
    public static void main(String[] args) throws Exception {
        Constructor<FileDescriptor> numbered = FileDescriptor.class.getDeclaredConstructor(int.class);
        numbered.setAccessible(true);
        FileDescriptor control = numbered.newInstance(CONTROL);
        InputStream requests = new FileInputStream(control);
        OutputStream replies = new FileOutputStream(control);
        Classes classes = new Classes(args[0]);
        byte[] request = new byte[LONGEST_REQUEST];
        Locale locale = Locale.getDefault();
        ThreadGroup group = new ThreadGroup("main") {
            @Override public void uncaughtException(Thread thread, Throwable cause) {
                current.end(ABANDONED, 0);
            }
        };
        reply(replies, READY, 0, 0, 0);
        for (int length; (length = requests.read(request)) > 0; ) {
            String[] words = new String(request, 1, length - 1, "UTF-8").split("\0", -1);
            long started = System.nanoTime();
            Run run = current = new Run(classes, args[1], Arrays.copyOf(words, words.length - 1));
            new Thread(group, run, "main").start();
            boolean leftThreads = !run.await(group);
            run.end(ENDED, 0);
            Locale.setDefault(locale);
            // The clock stands in for CPU time, which the JVM's own threads would add to.
            long time = (System.nanoTime() - started) / 1000;
            reply(replies, run.kind, (run.code & 255) << 8, time, leftThreads ? 1 : 0);
        }
    }

    private static void reply(OutputStream to, long kind, long status, long time, long leftThreads)
            throws IOException {
        ByteBuffer reply = ByteBuffer.allocate(40).order(ByteOrder.nativeOrder());
        to.write(reply.putLong(kind).putLong(status).putLong(time).putLong(0).putLong(leftThreads).array());
    }

    /** One run: its streams, its classes, and how it ended. */
    private static final class Run extends ClassLoader implements Runnable {
        private final Classes classes;
        private final String entry;
        private final String[] args;
        // The streams are opened anew, as the program may close them.
        private final FileInputStream input = new FileInputStream("/proc/self/fd/0");
        private final FileOutputStream output = new FileOutputStream("/proc/self/fd/1", true);
        private final FileOutputStream errors = new FileOutputStream("/proc/self/fd/2", true);
        volatile long kind;
        int code;

        Run(Classes classes, String entry, String[] args) throws IOException {
            super(classes.platform);
            this.classes = classes;
            this.entry = entry;
            this.args = args;
            in = input.getFD();
            out = output.getFD();
            err = errors.getFD();
            System.setIn(new BufferedInputStream(input));
            System.setOut(new PrintStream(new BufferedOutputStream(output, 128), true));
            System.setErr(new PrintStream(new BufferedOutputStream(errors, 128), true));
        }

        @Override public void run() {
            try {
                Method main = loadClass(entry).getDeclaredMethod("main", String[].class);
                if (!Modifier.isPublic(main.getModifiers())) throw new NoSuchMethodException();
                main.setAccessible(true);
                main.invoke(null, (Object) args);
            } catch (ReflectiveOperationException failure) {
                end(ABANDONED, 0);
            }
        }

        /** Only the first end counts. Nothing that is written after it arrives. */
        synchronized void end(long how, int exitCode) {
            if (kind != 0) return;
            code = exitCode;
            kind = how;
            for (Closeable stream : new Closeable[] {input, output, errors}) {
                try {
                    stream.close();
                } catch (IOException failure) {
                    kind = ABANDONED;
                }
            }
        }

        /** Waits as a JVM does before it exits. False if a thread is left. */
        boolean await(ThreadGroup group) throws InterruptedException {
            for (Thread[] living = new Thread[1]; group.enumerate(living) > 0; ) {
                boolean isOver = kind != 0;
                living[0].join(50);
                if (isOver && living[0].isAlive()) return false;
            }
            return true;
        }

        @Override protected synchronized Class<?> loadClass(String name, boolean resolve)
                throws ClassNotFoundException {
            Class<?> known = findLoadedClass(name);
            if (known != null) return known;
            if (name.equals("HackwoodServer")) return HackwoodServer.class;
            if (name.startsWith("java.")) return Class.forName(name, false, classes.platform);
            if (name.startsWith("kotlin.")) return classes.shared.loadClass(name);
            byte[] code = classes.code(name);
            if (code.length > 0) return defineClass(name, code, 0, code.length);
            end(ABANDONED, 0);
            throw new ClassNotFoundException(name);
        }
    }

    /** The program's class files, each read and checked once. */
    private static final class Classes {
        private static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, INTERFACE_METHOD = 11;
        /** The bytes that a constant of each kind has after its tag. */
        private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

        private static final Pattern SHARED = Pattern.compile("(javax?|jdk|sun|com/sun|kotlinx?)/.*");
        /** The members of shared classes that a program may use, as CLASS.NAME, */
        private static final Pattern ALLOWED = Pattern.compile(
                "java/(lang|io|math|text|time|nio|nio/charset|awt/geom|util(/(function|stream|regex|random))?)/[^/]+"
                + "|java/util/concurrent/(atomic/|Concurrent|ThreadLocalRandom|TimeUnit).*|java/awt/(Point|Polygon)\\..*"
                + "|java/lang/(invoke/(LambdaMetafactory|StringConcatFactory)|runtime/).*|kotlin/.*");
        /** unless they are among these. A subclass inherits those that have no class here. */
        private static final Pattern REFUSED = Pattern.compile(
                "java/lang/System\\.(?!(in|out|err|set(In|Out|Err)|exit|arraycopy|nanoTime|currentTimeMillis"
                + "|lineSeparator|getProperty|getenv|identityHashCode|gc)$).*"
                + "|java/lang/Class\\.(?!(desiredAssertionStatus|get(Simple)?Name|getComponentType)$).*"
                + "|java/lang/Runtime\\.(?!(getRuntime|(total|free|max)Memory|availableProcessors|gc)$).*"
                + "|java/(lang/(ClassLoader|Module|Process|Security|ThreadGroup)|util/(Timer|TimeZone|Service|Resource)"
                + "|io/Object(In|Out)put).*|kotlin/(concurrent|coroutines/jvm/internal/Debug|reflect).*"
                + "|.*\\.(parallel.*|setDaemon|set(Default)?UncaughtExceptionHandler|getThreadGroup|getAllStackTraces"
                + "|finalize)");
        private static final Pattern REDIRECTED =
                Pattern.compile("java/lang/System\\.exit|java/io/FileDescriptor\\.(in|out|err)");

        final ClassLoader platform = ClassLoader.getSystemClassLoader().getParent();
        /** Finds the files, and holds Kotlin's library. */
        final URLClassLoader shared;
        private final Map<String, byte[]> known = new ConcurrentHashMap<>();

        Classes(String classPath) throws IOException {
            List<URL> places = new ArrayList<>();
            for (String place : classPath.split(":")) places.add(new File(place).toURI().toURL());
            shared = new URLClassLoader(places.toArray(new URL[0]), platform);
        }

        /** Empty if there is no such class, or if it cannot run here. */
        byte[] code(String name) {
            byte[] code = known.get(name);
            if (code != null) return code;
            URL place = shared.findResource(name.replace('.', '/') + ".class");
            try (InputStream file = place.openStream()) {
                ByteArrayOutputStream all = new ByteArrayOutputStream();
                byte[] part = new byte[8192];
                for (int length; (length = file.read(part)) > 0; ) all.write(part, 0, length);
                code = adapt(all.toByteArray());
            } catch (IOException | RuntimeException unusable) {
                code = new byte[0];
            }
            known.put(name, code);
            return code;
        }

        /** Checks each member that the constant pool names, and leads some to the server. See JVMS 4.4. */
        private static byte[] adapt(byte[] code) throws IOException {
            ByteBuffer file = ByteBuffer.wrap(code);
            int count = file.getChar(8), end = 10;
            int[] starts = new int[count];
            for (int index = 1; index < count; index++) {
                int tag = code[end];
                starts[index] = end;
                end += 1 + SIZES[tag] + (tag == UTF8 ? file.getChar(end + 1) : 0);
                if (tag == LONG || tag == DOUBLE) index++;
            }
            for (int start : starts) {
                if (start == 0 || code[start] < FIELD || code[start] > INTERFACE_METHOD) continue;
                String member = nameAt(file, starts, start + 1) + "." + nameAt(file, starts, start + 3);
                boolean isAllowed = !SHARED.matcher(member).matches() || ALLOWED.matcher(member).matches();
                if (!isAllowed || REFUSED.matcher(member).matches()) throw new IOException(member);
                if (REDIRECTED.matcher(member).matches()) file.putChar(start + 1, (char) (count + 1));
            }
            if (count + 2 > Character.MAX_VALUE) throw new IOException("the constant pool is full");
            file.putChar(8, (char) (count + 2));
            ByteArrayOutputStream adapted = new ByteArrayOutputStream();
            DataOutputStream to = new DataOutputStream(adapted);
            to.write(code, 0, end);
            to.write(UTF8);
            to.writeUTF("HackwoodServer");
            to.write(CLASS);
            to.writeShort(count);
            to.write(code, end, code.length - end);
            return adapted.toByteArray();
        }

        /** The name of the class, or of the member, whose number stands at this place. */
        private static String nameAt(ByteBuffer file, int[] starts, int place) throws IOException {
            int text = starts[file.getChar(starts[file.getChar(place)] + 1)];
            return new String(file.array(), text + 3, file.getChar(text + 1), "UTF-8");
        }
    }
}
