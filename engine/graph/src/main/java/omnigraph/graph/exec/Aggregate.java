package omnigraph.graph.exec;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Relation.Aggregation;
import omnigraph.compiler.ir.Relation.ValueKey;
import omnigraph.compiler.ir.Variable;
import omnigraph.planner.Bindings;
import omnigraph.planner.Costs;
import omnigraph.planner.Operation;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.LongColumn;
import org.jspecify.annotations.Nullable;

/** Gives one row for each group. With nothing to aggregate it gives a group as soon as it meets it. */
final class Aggregate extends Operator {
    private final Operator input;
    private final Compiled compiled;
    private final Evaluator[] keys;
    private final Evaluator[] arguments;
    private final Accumulator[] accumulators;
    /** Each key's value in each group. */
    private final Column[] keyValues;

    private final Batch out;
    private @Nullable Grouping grouping;
    private int groupCount;
    private int given;
    private boolean exhausted;

    /** The entity keys come before the value keys. */
    record Compiled(
            Operation.Aggregate plan,
            List<Expr> keys,
            List<Recipe<Evaluator>> keyRecipes,
            List<Recipe<Evaluator>> arguments,
            Layout layout) {

        static Compiled of(Operation.Aggregate plan) {
            List<Expr> keys = Stream.concat(
                            plan.entityKeys().stream().<Expr>map(Expr.Identity::new),
                            plan.valueKeys().stream().map(ValueKey::value))
                    .toList();
            List<Expr> arguments =
                    plan.aggregations().stream().map(Accumulator::input).toList();
            Bindings gives = plan.binds()
                    .plus(Bindings.usedBy(keys.subList(0, plan.entityKeys().size())));
            return new Compiled(
                    plan, keys, Evaluators.values(keys), Evaluators.values(arguments), new Layout(gives, gives));
        }
    }

    Aggregate(Operator input, Compiled compiled) {
        super(input.execution);
        this.input = input;
        this.compiled = compiled;
        keys = Evaluator.createAll(compiled.keyRecipes(), execution);
        arguments = Evaluator.createAll(compiled.arguments(), execution);
        accumulators = new Accumulator[arguments.length];
        keyValues = new Column[keys.length];
        out = new Batch(compiled.layout());
    }

    @Override
    @Nullable
    Batch next() {
        if (grouping == null) {
            grouping = begin();
        }
        while (!exhausted && (accumulators.length > 0 || given == groupCount)) {
            Batch batch = input.next();
            exhausted = batch == null;
            if (batch != null) {
                add(batch, grouping);
            }
        }
        int from = given;
        given = Math.min(groupCount, from + Batch.MAX_ROWS);
        return from == given ? null : give(from, given - from);
    }

    private Grouping begin() {
        groupCount = keys.length == 0 ? 1 : 0;
        for (int i = 0; i < keys.length; i++) {
            keyValues[i] = Column.of(compiled.keys().get(i).type(), 0);
        }
        for (int i = 0; i < accumulators.length; i++) {
            accumulators[i] = Accumulator.of(compiled.plan().aggregations().get(i));
            accumulators[i].reserve(groupCount);
        }
        return new Grouping(execution, keys.length);
    }

    private void add(Batch batch, Grouping groups) {
        View[] views = Evaluator.evaluateAll(keys, batch);
        int[] numbers = groups.number(views, batch.size(), true);
        for (int row = 0; groupCount < groups.size(); row++) {
            if (numbers[row] == groupCount) {
                groupCount++;
                for (int key = 0; key < views.length; key++) {
                    keyValues[key].addFrom(views[key].column(), views[key].at(row));
                }
            }
        }
        long bytes = groups.bytes();
        for (Column values : keyValues) {
            bytes += values.bytes();
        }
        for (int i = 0; i < accumulators.length; i++) {
            execution.work((long) Costs.ROW * batch.size());
            accumulators[i].reserve(groupCount);
            accumulators[i].add(batch, arguments[i].evaluate(batch), numbers);
            bytes += accumulators[i].bytes();
        }
        hold(bytes);
    }

    private Batch give(int from, int count) {
        execution.work((long) Costs.ROW * count * (keys.length + accumulators.length));
        List<Variable> entityKeys = compiled.plan().entityKeys();
        for (int key = 0; key < entityKeys.size(); key++) {
            long[] identities = ((LongColumn) keyValues[key]).values();
            int[] rows = new int[count];
            Arrays.setAll(rows, i -> (int) identities[from + i]);
            out.setEntities(entityKeys.get(key).id(), rows);
        }
        for (int key = entityKeys.size(); key < keys.length; key++) {
            ValueKey valueKey = compiled.plan().valueKeys().get(key - entityKeys.size());
            Column values = Column.of(valueKey.slot().type(), count);
            values.gather(keyValues[key], Batch.IN_ORDER, 0, count, -from);
            out.setSlot(valueKey.slot().id(), values);
        }
        for (int i = 0; i < accumulators.length; i++) {
            Aggregation aggregation = compiled.plan().aggregations().get(i);
            Column values = Column.of(aggregation.slot().type(), count);
            for (int group = from; group < from + count; group++) {
                accumulators[i].finish(group, values);
            }
            out.setSlot(aggregation.slot().id(), values);
        }
        out.resize(count);
        return out;
    }

    @Override
    void rewind() {
        grouping = null;
        given = 0;
        exhausted = false;
        input.rewind();
    }
}
