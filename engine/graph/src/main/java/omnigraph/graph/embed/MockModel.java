package omnigraph.graph.embed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.UnsignedLong;
import java.util.List;

/** Equal texts get equal vectors, and all others unrelated ones: FNV-1a of the text seeds a xorshift generator. */
final class MockModel implements Model {
    private static final long FNV_OFFSET_BASIS = 0xcbf29ce484222325L;
    private static final long FNV_PRIME = 0x100000001b3L;

    @Override
    public List<float[]> embed(List<String> texts, int dimension, Purpose purpose) {
        return texts.stream().map(text -> vector(text, dimension)).toList();
    }

    private static float[] vector(String text, int dimension) {
        long state = FNV_OFFSET_BASIS;
        for (byte next : text.getBytes(UTF_8)) {
            state = (state ^ Byte.toUnsignedLong(next)) * FNV_PRIME;
        }
        float[] vector = new float[dimension];
        for (int i = 0; i < dimension; i++) {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
            vector[i] = (float) (UnsignedLong.fromLongBits(state).doubleValue() / 0x1p64) * 2 - 1;
        }
        return vector;
    }
}
