package omnigraph.graph.exec;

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
        private static final int BYTES_SCANNED_PER_UNIT = 8;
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
            byte first = part[from];
            byte last = part[from + length - 1];
            for (int at = texts.start(row), end = texts.end(row) - length; at <= end; at++) {
                if (text[at] == first && text[at + length - 1] == last) {
                    execution.work(1 + length / BYTES_COMPARED_PER_UNIT);
                    if (Arrays.equals(text, at, at + length, part, from, from + length)) {
                        return true;
                    }
                }
            }
            return false;
        }
    }
}
