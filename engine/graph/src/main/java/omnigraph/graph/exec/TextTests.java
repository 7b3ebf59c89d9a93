package omnigraph.graph.exec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import omnigraph.graph.index.ValueOrder;
import omnigraph.storage.column.TextColumn;

/** Tests on UTF-8. No character's bytes occur inside another's, so matching bytes is matching text. */
final class TextTests {
    private TextTests() {}

    static final class StartsWith extends Condition.Binary {
        StartsWith(Execution execution, Evaluator text, Evaluator prefix) {
            super(execution, text, prefix);
        }

        @Override
        void test(View text, View prefix, int count, byte[] out) {
            for (int i = 0; i < count; i++) {
                out[i] = truth(ValueOrder.compareStart(text.text(), text.at(i), prefix.text(), prefix.at(i)) == 0);
            }
        }
    }

    static final class Contains extends Condition.Binary {
        private static final VarHandle WORDS =
                MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
        private static final long EACH_BYTE = 0x0101010101010101L;
        private static final long HIGH_BITS = 0x8080808080808080L;
        private static final int BYTES_SCANNED_PER_UNIT = 16;
        private static final int BYTES_COMPARED_PER_UNIT = 128;

        Contains(Execution execution, Evaluator text, Evaluator part) {
            super(execution, text, part);
        }

        @Override
        void test(View text, View part, int count, byte[] out) {
            for (int i = 0; i < count; i++) {
                out[i] = truth(contains(text.text(), text.at(i), part.text(), part.at(i)));
            }
        }

        private boolean contains(TextColumn texts, int row, TextColumn parts, int partRow) {
            byte[] text = texts.utf8();
            byte[] part = parts.utf8();
            int from = parts.start(partRow);
            int length = parts.end(partRow) - from;
            if (length == 0) {
                return true;
            }
            execution.work((texts.end(row) - texts.start(row)) / BYTES_SCANNED_PER_UNIT);
            int end = texts.end(row) - length;
            long firsts = EACH_BYTE * (part[from] & 0xFF);
            long lasts = EACH_BYTE * (part[from + length - 1] & 0xFF);
            // Eight places at a time, looking for those where both the first and the last byte agree.
            for (int at = texts.start(row); at <= end; at += Long.BYTES) {
                long differences = (word(text, at) ^ firsts) | (word(text, at + length - 1) ^ lasts);
                for (long zeros = (differences - EACH_BYTE) & ~differences & HIGH_BITS;
                        zeros != 0;
                        zeros &= zeros - 1) {
                    int place = at + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
                    execution.work(1 + length / BYTES_COMPARED_PER_UNIT);
                    if (place <= end && Arrays.equals(text, place, place + length, part, from, from + length)) {
                        return true;
                    }
                }
            }
            return false;
        }

        /** The eight bytes from here, with zeros for any past the end. */
        private static long word(byte[] bytes, int at) {
            return at + Long.BYTES <= bytes.length
                    ? (long) WORDS.get(bytes, at)
                    : (long) WORDS.get(Arrays.copyOfRange(bytes, at, at + Long.BYTES), 0);
        }
    }
}
