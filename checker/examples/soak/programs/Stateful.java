import java.io.*;
import java.util.*;

/** As stateful.cpp: prints the state that it can see, and changes some of it as a letter says. */
public class Stateful {
    static int calls;
    static final List<Integer> KEPT = new ArrayList<>();
    static final ThreadLocal<Integer> PER_THREAD = ThreadLocal.withInitial(() -> 0);

    enum Colour { RED; int uses; }

    /** Only a run that loads this class does what a warm JVM cannot undo. */
    static class Meddler {
        static void meddle() {
            System.setProperty("mark", "1");
        }
    }

    public static void main(String[] args) throws Exception {
        String[] words = new BufferedReader(new InputStreamReader(System.in)).readLine().split(" ");
        System.out.printf("%d %s %d %d %s %.1f %s %b%n", ++calls, KEPT, PER_THREAD.get(), Colour.RED.uses++,
                System.getProperty("mark"), 0.5, Thread.currentThread().getName(), new File("litter").exists());
        PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out));
        switch (words[0].charAt(0)) {
            case 'b': KEPT.add(1); PER_THREAD.set(1); Thread.currentThread().setName("other"); break;
            case 'c': Locale.setDefault(Locale.GERMANY); break;
            case 'd': System.setOut(null); System.in.close(); break;
            case 'e': System.exit(3); break;
            case 'f': out.print("never flushed"); return;
            case 'g': new Thread(null, () -> { out.print(words[1]); out.close(); }, "big", 1 << 26).start(); return;
            case 'h': new FileOutputStream("litter").close(); break;
            case 'A': throw new IllegalStateException();
            case 'P': Meddler.meddle(); break;
        }
        out.print(words[1]);
        out.close();
    }
}
