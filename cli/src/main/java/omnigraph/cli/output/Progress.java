package omnigraph.cli.output;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandleProxies;
import java.time.Duration;
import java.util.Locale;
import java.util.function.IntUnaryOperator;

/** An input that shows on standard error how much of it has been read, if that is a terminal. Closing wipes the line. */
public final class Progress extends FilterInputStream {
    /** A load that is over by then shows nothing, and does not pay for asking about the terminal. */
    private static final Duration DELAY = Duration.ofMillis(500);

    private static final Duration REDRAW = Duration.ofMillis(100);
    private static final int BAR_COLUMNS = 24;
    private static final int STANDARD_ERROR = 2;
    private static final double MIB = 1 << 20;
    private static final String WIPE_LINE = "\r\u001b[K";

    private final long totalBytes;
    private final long startedNanos = System.nanoTime();
    private final Thread painter =
            Thread.ofPlatform().name("omnigraph-progress").daemon().unstarted(this::paint);
    private volatile long readBytes;
    private volatile boolean ended;

    private Progress(InputStream in, long totalBytes) {
        super(in);
        this.totalBytes = totalBytes;
    }

    /** {@code totalBytes} is 0 if it is not known. */
    static Progress of(InputStream in, long totalBytes) {
        Progress progress = new Progress(in, totalBytes);
        progress.painter.start();
        return progress;
    }

    @Override
    public int read() throws IOException {
        int next = in.read();
        count(next < 0 ? -1 : 1);
        return next;
    }

    @Override
    public int read(byte[] target, int from, int length) throws IOException {
        return count(in.read(target, from, length));
    }

    @Override
    public void close() throws IOException {
        painter.interrupt();
        try {
            painter.join();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        super.close();
    }

    private synchronized int count(int bytes) {
        if (bytes < 0) {
            ended = true;
        } else {
            readBytes += bytes;
        }
        return bytes;
    }

    private void paint() {
        boolean painted = false;
        try {
            Thread.sleep(DELAY);
            if (!isTerminal()) {
                return;
            }
            while (true) {
                System.err.print(WIPE_LINE + line());
                painted = true;
                Thread.sleep(REDRAW);
            }
        } catch (InterruptedException _) {
            System.err.print(painted ? WIPE_LINE : "");
        }
    }

    private String line() {
        long read = readBytes;
        double seconds = (System.nanoTime() - startedNanos) / 1e9;
        if (ended) {
            return String.format(Locale.ROOT, "read %.1f MiB; checking and committing, %.0f s", read / MIB, seconds);
        }
        String amount = String.format(Locale.ROOT, "%.1f MiB, %.1f MiB/s", read / MIB, read / MIB / seconds);
        if (totalBytes <= 0) {
            return amount;
        }
        double share = Math.min(1, (double) read / totalBytes);
        int filled = (int) (share * BAR_COLUMNS);
        return String.format(
                Locale.ROOT,
                "[%s%s] %3.0f%%  %s",
                "#".repeat(filled),
                " ".repeat(BAR_COLUMNS - filled),
                100 * share,
                amount);
    }

    /** {@code System.console()} asks about the other two streams, and a load is often piped in. */
    private static boolean isTerminal() {
        Linker linker = Linker.nativeLinker();
        var isatty = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("isatty"),
                FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));
        return MethodHandleProxies.asInterfaceInstance(IntUnaryOperator.class, isatty)
                                .applyAsInt(STANDARD_ERROR)
                        == 1
                && !"dumb".equals(System.getenv("TERM"));
    }
}
