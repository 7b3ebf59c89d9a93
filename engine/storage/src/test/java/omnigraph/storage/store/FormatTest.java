package omnigraph.storage.store;

import static omnigraph.storage.Faults.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.storage.Faults;
import org.junit.jupiter.api.Test;

class FormatTest {
    private final Format format = new Format("TEST");
    private final byte[] envelope = format.wrap(new byte[] {1, 2}, new byte[] {3});

    @Test
    void theBodyComesBack() {
        assertThat(envelope).startsWith('T', 'E', 'S', 'T', 0, 0, 0, 1, 0, 0, 0, 3, 1, 2, 3);
        assertThat(format.unwrap(envelope, "x")).isEqualTo(ByteBuffer.wrap(new byte[] {1, 2, 3}));
    }

    @Test
    void anyDamageIsCorruption() {
        for (int at = 0; at < envelope.length; at++) {
            byte[] flipped = envelope.clone();
            flipped[at] ^= 2;
            byte[] cut = Arrays.copyOf(envelope, at);
            assertFails(ErrorCode.CORRUPT, () -> format.unwrap(flipped, "x"));
            assertFails(ErrorCode.CORRUPT, () -> format.unwrap(cut, "x"));
        }
        assertFails(ErrorCode.CORRUPT, () -> new Format("ELSE").unwrap(envelope, "x"));
    }

    @Test
    void aNewerVersionIsNamed() {
        assertFails(ErrorCode.UNSUPPORTED_FORMAT, () -> format.unwrap(Faults.ofNextVersion(envelope), "some/key"))
                .withMessageContainingAll("some/key", "format 2", "newer release");
    }
}
