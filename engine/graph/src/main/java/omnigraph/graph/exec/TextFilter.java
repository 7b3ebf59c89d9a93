package omnigraph.graph.exec;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Objects;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.ir.Expr;
import omnigraph.graph.text.TextQuery;
import omnigraph.graph.text.TextSearch;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/** {@code search}, {@code match_text} or {@code fuzzy}: as a test of rows, or as a way to find them. */
final class TextFilter extends Condition implements Finder {
    /** Analysing one value costs about as much as an index spends on so many rows of its table. */
    private static final int ROWS_PER_VALUE = 10_000;

    private final int variable;
    private final TextSearch search;
    private @Nullable FixedBitSet matching;
    private long tested;
    private int next;

    TextFilter(Execution execution, Expr.TextMatch filter) {
        super(execution);
        this.variable = filter.field().variable().id();
        this.search = search(execution, filter.field(), filter.query(), execution.count(filter.edits(), 0, "fuzzy"));
    }

    static TextSearch search(Execution execution, Expr.Field field, Expr query, long edits) {
        EntityType type = field.variable().types().getFirst();
        return new TextSearch(
                execution.reader(type),
                Objects.requireNonNull(type.column(field.name())),
                TextQuery.of((String) Objects.requireNonNull(execution.constant(query)), edits, execution),
                execution);
    }

    @Override
    void test(Batch batch, byte[] out) {
        int[] rows = batch.entities(variable);
        tested += batch.size();
        boolean areFew = matching == null
                && tested * ROWS_PER_VALUE <= search.reader().table().rowLimit();
        for (int i = 0; i < batch.size(); i++) {
            out[i] = truth(areFew ? matches(rows[i]) : matching().get(rows[i]));
        }
    }

    @Override
    public boolean find(Batch batch, int row, int wanted, IntArrayList out) {
        next = 0;
        return findMore(wanted, out);
    }

    @Override
    public boolean findMore(int wanted, IntArrayList out) {
        FixedBitSet rows = matching();
        for (int seen = 0; seen < wanted && next < rows.length(); seen++) {
            int row = rows.nextSetBit(next);
            if (row == DocIdSetIterator.NO_MORE_DOCS) {
                return false;
            }
            if (search.reader().table().isLive(row)) {
                out.add(row);
            }
            next = row + 1;
        }
        return next < rows.length();
    }

    private boolean matches(int row) {
        return search.reader().value(search.column(), row) instanceof String text
                && search.query().matches(text, execution);
    }

    private FixedBitSet matching() {
        if (matching == null) {
            matching = search.matching();
        }
        return matching;
    }
}
