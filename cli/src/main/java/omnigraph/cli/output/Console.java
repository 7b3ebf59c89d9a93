package omnigraph.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedWriter;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import omnigraph.async.wire.Wire;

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

    public void result(Wire body, Stream<String> lines) throws IOException {
        String text = lines.map(Printable::line).collect(joining("\n"));
        if (json || !text.isEmpty()) {
            result(body, text);
        }
    }

    public void rows(InputStream body, Format format) throws IOException {
        resultBegun = true;
        if (format == Format.ARROW) {
            body.transferTo(new StandardOutput());
            return;
        }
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
        receipt(body, Stream.of(line));
    }

    public void receipt(Wire body, Stream<String> lines) {
        List<String> all = lines.toList();
        try {
            result(body, all.stream());
        } catch (IOException e) {
            note("done: " + all.getLast());
        }
    }

    /** {@code totalBytes} is negative if it is not known. */
    public InputStream withProgress(InputStream input, long totalBytes) {
        return quiet ? input : Progress.of(input, totalBytes, () -> true);
    }

    /** For bytes that go to standard output, which may be the same terminal. */
    public InputStream withProgressUnlessShown(InputStream input, long totalBytes) {
        return quiet ? input : Progress.of(input, totalBytes, () -> !showsResults());
    }

    public void note(String line) {
        if (!quiet) {
            System.err.println(Printable.line(line));
        }
    }

    public boolean canAsk() {
        return Terminal.INPUT.isPresent() && Terminal.ERROR.isPresent();
    }

    /** Whether the answer is yes. */
    public boolean ask(String question) throws IOException {
        System.err.print(Printable.line(question) + " [y/N] ");
        var answer = new StringBuilder();
        for (int next = System.in.read(); next >= 0 && next != '\n'; next = System.in.read()) {
            answer.append((char) next);
        }
        return answer.toString().strip().matches("(?i)y(es)?");
    }

    /** Whether standard output is a terminal. */
    public boolean showsResults() {
        return Terminal.OUTPUT.isPresent();
    }

    public void failure(Body error) {
        failure(error, "error: " + Printable.line(error.text("error")) + (json ? "" : ConflictLines.describe(error)));
    }

    /** A result that was cut short gets no error body after it, and so never reads as whole JSON. */
    public void failure(Body error, String text) {
        System.err.println(text);
        if (json && !resultBegun) {
            try {
                result(error, text);
            } catch (IOException e) {
                // Standard error and the exit code have the news.
            }
        }
    }
}
