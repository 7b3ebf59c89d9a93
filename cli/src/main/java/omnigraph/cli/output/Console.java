package omnigraph.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Locale;
import omnigraph.async.wire.Problem;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.MergeConflicts;

/** Where one command reports: for programs if {@code json}, else for people. */
public final class Console {
    private static final int BUFFER_CHARS = 32 * 1024;
    private static final String UNITS = "KMGT";

    private final Writer out = new BufferedWriter(new OutputStreamWriter(new StandardOutput(), UTF_8), BUFFER_CHARS);
    private final boolean json;
    private final boolean quiet;
    private boolean resultBegun;

    public Console(boolean json, boolean quiet) {
        this.json = json;
        this.quiet = quiet;
    }

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    public static String size(long bytes) {
        int unit = Math.min((Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10, UNITS.length());
        return unit <= 0
                ? count(bytes, "byte")
                : String.format(Locale.ROOT, "%.1f %siB", bytes / Math.pow(1024, unit), UNITS.charAt(unit - 1));
    }

    /** {@code text} must be {@link Printable} already. */
    public void print(String text) throws IOException {
        append(text);
        out.flush();
    }

    public void result(Wire body, String text) throws IOException {
        print(json ? new String(body.toJson(), UTF_8) : text);
    }

    public void rows(InputStream body, Format format) throws IOException {
        resultBegun = true;
        format.write(body, out);
        out.flush();
    }

    /** Passes JSON on as it arrives, and sees that it ends with a line end. */
    public void relay(InputStream body) throws IOException {
        var raw = new StandardOutput();
        byte[] piece = new byte[BUFFER_CHARS];
        byte last = '\n';
        for (int count = body.read(piece); count > 0; count = body.read(piece)) {
            resultBegun = true;
            raw.write(piece, 0, count);
            last = piece[count - 1];
        }
        if (last != '\n') {
            raw.write('\n');
        }
    }

    /** As {@link #print}, but the line waits in a buffer until a read of {@link #flushingBeforeReads}. */
    void append(String text) throws IOException {
        resultBegun = true;
        out.append(text).append('\n');
    }

    /** So that what was made of a body so far is seen while its next piece is awaited. */
    InputStream flushingBeforeReads(InputStream body) {
        return new FilterInputStream(body) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                out.flush();
                return super.read(bytes, offset, length);
            }
        };
    }

    /** Reports a write. It has happened, so failing to say so must not look like a failure of the write. */
    public void receipt(Wire body, String line) {
        try {
            result(body, Printable.line(line));
        } catch (IOException e) {
            note("done: " + line);
        }
    }

    /** {@code totalBytes} is 0 if it is not known. */
    public InputStream withProgress(InputStream input, long totalBytes) {
        return quiet ? input : Progress.of(input, totalBytes);
    }

    public void note(String line) {
        if (!quiet) {
            System.err.println(Printable.line(line));
        }
    }

    public void failure(Problem problem) {
        String conflicts =
                !json && problem.detail() instanceof MergeConflicts found ? ConflictLines.describe(found) : "";
        failure(problem, "error: " + Printable.line(problem.message()) + conflicts);
    }

    /** A result that was cut short gets no error body after it, and so never reads as whole JSON. */
    public void failure(Problem problem, String text) {
        System.err.println(text);
        if (json && !resultBegun) {
            try {
                result(problem, text);
            } catch (IOException e) {
                // Standard error and the exit code have the news.
            }
        }
    }
}
