package omnigraph.graph.write;

import static java.util.stream.Collectors.joining;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.Objects;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.catalog.ValueRules;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.table.KeyJoin;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableReader;
import org.roaringbitmap.RoaringBitmap;

/** The rules that lie within one table, checked for some of its live rows. */
public final class RowRules {
    private RowRules() {}

    /** For a table whose type has gained a rule. */
    public static void checkAll(Table table) {
        checkValues(table, table.live(), Blame.NOBODY);
        checkUniques(table, table.live(), Blame.NOBODY);
    }

    public static void checkValues(Table table, RoaringBitmap suspects, Blame blame) {
        TableReader rows = table.probe();
        suspects.forEach((int row) -> {
            try {
                ValueRules.check(table.type(), rows.row(row));
            } catch (GraphException failure) {
                blame.reject(Blame.Rule.VALUE, failure.at(Blame.describe(rows, row)), table.type(), rows.id(row));
            }
        });
    }

    public static void checkUniques(Table table, RoaringBitmap suspects, Blame blame) {
        for (List<Property> columns : table.type().constraints().uniques()) {
            for (int row : new KeyJoin(table, columns, suspects, table, columns).outside(0, 1)) {
                TableReader rows = table.probe();
                String names = columns.stream().map(Property::name).collect(joining(", "));
                String other = Blame.describe(rows, twin(rows, columns, row));
                blame.reject(
                        Blame.Rule.UNIQUE,
                        rows,
                        row,
                        "breaks @unique(%s): %s has the same value".formatted(names, other));
            }
        }
    }

    /** The first other row that has this one's key. */
    public static int twin(TableReader rows, List<Property> columns, int row) {
        IntArrayList same = new IntArrayList();
        rows.lookup(columns, Objects.requireNonNull(rows.key(columns, row)), same);
        return same.intStream().filter(other -> other != row).min().orElseThrow();
    }
}
