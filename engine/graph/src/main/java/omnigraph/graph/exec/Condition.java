package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.bytes.ByteArrays;
import omnigraph.planner.Costs;

/** Computes a truth value for each row of a batch. They are so numbered that "and" is min and "or" is max. */
abstract class Condition {
    static final byte FALSE = 0;
    static final byte UNKNOWN = 1;
    static final byte TRUE = 2;

    final Execution execution;
    private byte[] results = ByteArrays.EMPTY_ARRAY;

    Condition(Execution execution) {
        this.execution = execution;
    }

    static byte truth(boolean holds) {
        return holds ? TRUE : FALSE;
    }

    /** Valid until this is called again. */
    final byte[] test(Batch batch) {
        execution.work((long) Costs.ROW * batch.size());
        results = ByteArrays.grow(results, batch.size(), 0);
        test(batch, results);
        return results;
    }

    abstract void test(Batch batch, byte[] out);

    /** A test of two values that is unknown if either is null. */
    abstract static class Binary extends Condition {
        private final Evaluator left;
        private final Evaluator right;

        Binary(Execution execution, Evaluator left, Evaluator right) {
            super(execution);
            this.left = left;
            this.right = right;
        }

        /** May answer anything for a row that has a null. */
        abstract void test(View left, View right, int count, byte[] out);

        @Override
        final void test(Batch batch, byte[] out) {
            View first = left.evaluate(batch);
            View second = right.evaluate(batch);
            test(first, second, batch.size(), out);
            markNulls(first, batch.size(), out);
            markNulls(second, batch.size(), out);
        }

        private static void markNulls(View values, int count, byte[] out) {
            if (values.column().mayHaveNulls()) {
                for (int i = 0; i < count; i++) {
                    out[i] = values.isNull(i) ? UNKNOWN : out[i];
                }
            }
        }
    }
}
