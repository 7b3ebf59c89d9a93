package omnigraph.cli.stdio;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Reads as one line of its input, and then ends until it is moved to the next. So no line has to fit in memory. */
@SuppressWarnings("InputStreamSlowMultibyteRead") // Every byte has to be looked at anyway.
final class Lines extends InputStream {
    private final InputStream input;
    private boolean lineEnded = true;

    Lines(InputStream input) {
        this.input = new BufferedInputStream(input);
    }

    /** Moves to the next line that is not blank, if there is one. */
    boolean advance() throws IOException {
        transferTo(OutputStream.nullOutputStream());
        int first;
        do {
            input.mark(1);
            first = input.read();
        } while (Character.isWhitespace(first));
        input.reset();
        lineEnded = first < 0;
        return !lineEnded;
    }

    @Override
    public int read() throws IOException {
        int next = lineEnded ? -1 : input.read();
        lineEnded = next < 0 || next == '\n';
        return lineEnded ? -1 : next;
    }
}
