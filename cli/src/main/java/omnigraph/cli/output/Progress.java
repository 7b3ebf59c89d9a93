package omnigraph.cli.output;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Locale;
import java.util.function.BooleanSupplier;

/** An input that shows on standard error how much of it has been read, if that is a terminal. Closing wipes the line. */
public final class Progress extends FilterInputStream {
    /** Work that is over by then shows nothing, and does not pay for asking about the terminal. */
    private static final Duration DELAY = Duration.ofMillis(500);

    private static final Duration REDRAW = Duration.ofMillis(100);
    private static final int BAR_COLUMNS = 24;

    private static final double MIB = 1 << 20;
    private static final String WIPE_LINE = "\r\u001b[K";

    private final long totalBytes;
    private final BooleanSupplier isWanted;
    private final long startedNanos = System.nanoTime();
    private final Thread painter =
            Thread.ofPlatform().name("omnigraph-progress").daemon().unstarted(this::paint);
    private volatile long readBytes;
    private volatile boolean ended;

    private Progress(InputStream in, long totalBytes, BooleanSupplier isWanted) {
        super(in);
        this.totalBytes = totalBytes;
        this.isWanted = isWanted;
    }

    /** {@code totalBytes} is negative if it is not known. */
    static Progress of(InputStream in, long totalBytes, BooleanSupplier isWanted) {
        Progress progress = new Progress(in, totalBytes, isWanted);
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
            if (!Terminal.ERROR.isPresent() || "dumb".equals(System.getenv("TERM")) || !isWanted.getAsBoolean()) {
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
}
