package omnigraph.graph.exec;

import java.util.Arrays;
import java.util.List;
import omnigraph.compiler.type.Scalar;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.LongColumn;

/** The three-valued connectives, and the passage between truth values and Bools. */
final class Logic {
    private Logic() {}

    static Evaluator asValue(Condition condition) {
        LongColumn flags = (LongColumn) Column.of(Scalar.BOOL, 0);
        return batch -> {
            byte[] truths = condition.test(batch);
            flags.clear();
            for (int i = 0; i < batch.size(); i++) {
                flags.addLong(truths[i] == Condition.TRUE ? 1 : 0);
                if (truths[i] == Condition.UNKNOWN) {
                    flags.setNull(i);
                }
            }
            return View.dense(flags);
        };
    }

    static final class IsTrue extends Condition {
        private final Evaluator operand;

        IsTrue(Execution execution, Evaluator operand) {
            super(execution);
            this.operand = operand;
        }

        @Override
        void test(Batch batch, byte[] out) {
            View flags = operand.evaluate(batch);
            long[] values = flags.longs();
            for (int i = 0; i < batch.size(); i++) {
                out[i] = flags.isNull(i) ? UNKNOWN : truth(values[flags.at(i)] != 0);
            }
        }
    }

    static final class IsNull extends Condition {
        private final Evaluator operand;

        IsNull(Execution execution, Evaluator operand) {
            super(execution);
            this.operand = operand;
        }

        @Override
        void test(Batch batch, byte[] out) {
            View values = operand.evaluate(batch);
            for (int i = 0; i < batch.size(); i++) {
                out[i] = truth(values.isNull(i));
            }
        }
    }

    static final class Not extends Condition {
        private final Condition operand;

        Not(Execution execution, Condition operand) {
            super(execution);
            this.operand = operand;
        }

        @Override
        void test(Batch batch, byte[] out) {
            byte[] truths = operand.test(batch);
            for (int i = 0; i < batch.size(); i++) {
                out[i] = (byte) (TRUE - truths[i]);
            }
        }
    }

    /** "And" if true is neutral, and "or" if false is. */
    static final class Junction extends Condition {
        private final List<Condition> operands;
        private final byte neutral;

        Junction(Execution execution, List<Condition> operands, byte neutral) {
            super(execution);
            this.operands = operands;
            this.neutral = neutral;
        }

        @Override
        void test(Batch batch, byte[] out) {
            int count = batch.size();
            Arrays.fill(out, 0, count, neutral);
            for (Condition operand : operands) {
                byte[] truths = operand.test(batch);
                for (int i = 0; i < count; i++) {
                    out[i] = (byte) (neutral == TRUE ? Math.min(out[i], truths[i]) : Math.max(out[i], truths[i]));
                }
            }
        }
    }
}
