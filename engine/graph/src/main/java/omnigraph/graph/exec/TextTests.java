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
            int end = texts.end(row) - length + 1;
            for (int at = texts.start(row); ; at++) {
                at = candidate(text, at, end, part[from], part[from + length - 1], length - 1);
                if (at >= end) {
                    return false;
                }
                execution.work(1 + length / BYTES_COMPARED_PER_UNIT);
                if (Arrays.equals(text, at, at + length, part, from, from + length)) {
                    return true;
                }
            }
        }

        /** Skips, eight places at a time, those where the part's first or last byte rules out a match. */
        private static int candidate(byte[] text, int from, int end, byte first, byte last, int gap) {
            long firsts = EACH_BYTE * (first & 0xFF);
            long lasts = EACH_BYTE * (last & 0xFF);
            int limit = Math.min(end, text.length - gap - Long.BYTES);
            int at = from;
            for (; at < limit; at += Long.BYTES) {
                long differences = ((long) WORDS.get(text, at) ^ firsts) | ((long) WORDS.get(text, at + gap) ^ lasts);
                long zeros = (differences - EACH_BYTE) & ~differences & HIGH_BITS;
                if (zeros != 0) {
                    return at + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
                }
            }
            return at;
        }
    }
}
