package omnigraph.graph.exec;

import java.util.List;
import java.util.Objects;
import omnigraph.compiler.type.ValueType;
import omnigraph.planner.Costs;
import omnigraph.storage.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * Tests whether a value is in a list. With {@code mixedSigns}, only one of the two is of U64, and integers with the same
 * bits are equal only if those are not the bits of a negative number.
 */
final class Membership {
    private Membership() {}

    private static boolean canMatch(Object member, boolean mixedSigns) {
        return !(mixedSigns && member instanceof Long bits && bits < 0);
    }

    /** Hashes the list once. */
    static final class InConstant extends Condition.Binary {
        private final boolean mixedSigns;
        private final Selection numbers = new Selection();
        private @Nullable ValueNumbering members;

        InConstant(Execution execution, Evaluator element, Evaluator list, boolean mixedSigns) {
            super(execution, element, list);
            this.mixedSigns = mixedSigns;
        }

        @Override
        void test(View element, View list, int count, byte[] out) {
            if (members == null) {
                members = hash(list);
            }
            execution.work((long) Costs.HASH * count);
            int[] found = numbers.reserve(count);
            members.number(element, count, false, found);
            for (int i = 0; i < count; i++) {
                out[i] = truth(found[i] != LongNumbering.ABSENT);
            }
        }

        private ValueNumbering hash(View list) {
            ValueNumbering hashed = new ValueNumbering();
            Column one = Column.of(((ValueType.ListOf) list.column().type()).element(), 1);
            for (Object member : (List<?>) Objects.requireNonNullElse(list.get(0), List.of())) {
                execution.work(Costs.SEEK);
                if (canMatch(member, mixedSigns)) {
                    one.clear();
                    one.add(member);
                    hashed.number(View.constant(one), 1, true, numbers.reserve(1));
                }
            }
            execution.allocate(hashed.bytes());
            return hashed;
        }
    }

    static final class InEachList extends Condition.Binary {
        private final boolean mixedSigns;

        InEachList(Execution execution, Evaluator element, Evaluator list, boolean mixedSigns) {
            super(execution, element, list);
            this.mixedSigns = mixedSigns;
        }

        @Override
        void test(View element, View lists, int count, byte[] out) {
            Object value = null;
            for (int i = 0; i < count; i++) {
                if (i == 0 || element.at(i) != element.at(i - 1)) {
                    value = element.get(i);
                }
                out[i] = truth(value != null
                        && canMatch(value, mixedSigns)
                        && lists.get(i) instanceof List<?> list
                        && contains(list, value));
            }
        }

        private boolean contains(List<?> list, Object value) {
            execution.work((long) Costs.ROW * list.size());
            return list.contains(value) || (value instanceof Double number && number == 0 && list.contains(-number));
        }
    }
}
