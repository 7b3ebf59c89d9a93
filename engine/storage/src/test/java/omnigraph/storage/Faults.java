package omnigraph.storage;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.Format;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.api.ThrowableAssertAlternative;

/** Ways to harm stored bytes, and to check the error that follows. */
public final class Faults {
    private Faults() {}

    public static ThrowableAssertAlternative<GraphException> assertFails(ErrorCode code, ThrowingCallable call) {
        return assertThatExceptionOfType(GraphException.class)
                .isThrownBy(call)
                .matches(e -> e.code() == code, "has the code " + code);
    }

    /** Doing it twice mends the file. */
    public static void flipByte(Path path, long offset) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(offset);
            int value = file.read();
            file.seek(offset);
            file.write(~value);
        }
    }

    public static void overwrite(Path path, long offset, byte[] bytes) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(offset);
            file.write(bytes);
        }
    }

    /** An envelope as the next format would write it. */
    public static byte[] ofNextVersion(byte[] envelope) {
        ByteBuffer newer = ByteBuffer.wrap(envelope.clone()).putInt(Integer.BYTES, Format.VERSION + 1);
        CRC32C crc = new CRC32C();
        crc.update(newer.array(), 0, envelope.length - Integer.BYTES);
        return newer.putInt(envelope.length - Integer.BYTES, (int) crc.getValue())
                .array();
    }
}
