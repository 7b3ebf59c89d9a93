package omnigraph.graph.write;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.TableState;
import omnigraph.graph.table.Table;
import org.jspecify.annotations.Nullable;

/**
 * A finished {@link Draft}.
 *
 * @param premises every table that the write read, as it found it
 */
public record Sealed(
        Catalog catalog, List<TableState> premises, List<TableChange> changes, Map<Integer, Table> tables, long bytes) {

    /** Whether the write would have done just the same on this head. */
    public boolean holdsFor(Head head) {
        return head.catalog() == catalog && premises.stream().allMatch(table -> head.state(table.type()) == table);
    }

    /** Proposes this as the next commit after {@code head}. {@code receipt} gets null if nothing changed. */
    public <R> Write.Attempt<R> commit(Head head, WriteOptions options, Function<@Nullable Commit, R> receipt) {
        if (changes.isEmpty()) {
            return new Write.Attempt<>(null, receipt.apply(null));
        }
        Commit commit = head.nextCommit(options.actor());
        Proposal proposal = new Proposal(new Event.Committed(commit, null, changes), tables, bytes);
        return new Write.Attempt<>(proposal, receipt.apply(commit));
    }
}
