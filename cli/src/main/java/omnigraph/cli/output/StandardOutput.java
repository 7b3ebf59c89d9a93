package omnigraph.cli.output;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Unlike {@code System.out}, reports a failed write, and tells a reader that has left from a disk that is full. */
public final class StandardOutput extends OutputStream {
    private static final int FILE_TYPE_MASK = 0xF000, FIFO = 0x1000, SOCKET = 0xC000;

    /** Where it goes instead, for a caller that runs a command in its own process. */
    public static final ScopedValue<OutputStream> ELSEWHERE = ScopedValue.newInstance();

    private final OutputStream out = ELSEWHERE.orElse(new FileOutputStream(FileDescriptor.out));

    /** The next command of a pipeline wants no more, as {@code head} does. */
    public static final class ReaderLeftException extends IOException {}

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            // The message is no guide: the C library translates it.
            int type = (int) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & FILE_TYPE_MASK;
            throw type == FIFO || type == SOCKET
                    ? new ReaderLeftException()
                    : new IOException("cannot write to standard output: " + e.getMessage(), e);
        }
    }
}
