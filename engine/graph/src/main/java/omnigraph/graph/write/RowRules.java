package omnigraph.graph.write;

import static java.util.stream.Collectors.joining;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.catalog.ValueRules;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.index.Key;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableReader;

/** The rules that lie within one table, checked for the rows that {@code suspects} visits. */
public final class RowRules {
    private RowRules() {}

    /** For a table whose type has gained a rule. */
    public static void checkAll(Table table) {
        checkValues(table, table::forEachLive);
        checkUniques(table, table::forEachLive, Blame.NOBODY);
    }

    static void checkValues(Table table, Consumer<IntConsumer> suspects) {
        TableReader rows = table.reader(Blocking.ALLOWED);
        suspects.accept(row -> {
            try {
                ValueRules.check(table.type(), rows.row(row));
            } catch (GraphException failure) {
                throw failure.at(Blame.describe(rows, row));
            }
        });
    }

    static void checkUniques(Table table, Consumer<IntConsumer> suspects, Blame blame) {
        for (List<Property> columns : table.type().constraints().uniques()) {
            TableReader rows = table.reader(Blocking.ALLOWED);
            IntArrayList same = new IntArrayList();
            suspects.accept(row -> {
                Key key = rows.key(columns, row);
                same.clear();
                if (key != null) {
                    rows.lookup(columns, key, same);
                }
                if (same.size() > 1) {
                    String names = columns.stream().map(Property::name).collect(joining(", "));
                    String other = Blame.describe(rows, same.getInt(same.getInt(0) == row ? 1 : 0));
                    throw blame.violation(
                            rows, row, "breaks @unique(%s): %s has the same value".formatted(names, other));
                }
            });
        }
    }
}
