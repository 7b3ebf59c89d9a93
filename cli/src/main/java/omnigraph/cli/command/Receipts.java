package omnigraph.cli.command;

import omnigraph.async.wire.Change;
import omnigraph.async.wire.Commit;
import omnigraph.cli.output.Console;
import org.jspecify.annotations.Nullable;

/** What a write did, in a line. */
final class Receipts {
    private Receipts() {}

    static String line(Change change) {
        Commit commit = change.commit();
        return change.outcome() == null
                ? line("affected", change.affectedNodes(), change.affectedEdges(), commit)
                : change.queryName() + ": " + change.outcome().kind()
                        + (commit == null ? "" : " commit " + commit.id());
    }

    static String line(String verb, long nodes, long edges, @Nullable Commit commit) {
        String counts = verb + " " + Console.count(nodes, "node") + " and " + Console.count(edges, "edge");
        return counts + (commit == null ? "; nothing to commit" : " in commit " + commit.id());
    }
}
