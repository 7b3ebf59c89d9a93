package omnigraph.cli.command;

import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;

/** What a write did, in a line. */
final class Receipts {
    private Receipts() {}

    static String ofChange(Body change) {
        return change.has("outcome")
                ? change.text("query_name") + ": " + change.object("outcome").text("kind")
                        + (change.has("commit") ? " commit " + commitOf(change) : "")
                : ofEntities("affected", change);
    }

    static String ofEntities(String verb, Body receipt) {
        return line(verb, receipt.number("affected_nodes"), receipt.number("affected_edges"), receipt);
    }

    static String line(String verb, long nodes, long edges, Body receipt) {
        return verb + " " + Console.count(nodes, "node") + " and " + Console.count(edges, "edge") + ending(receipt);
    }

    static String ending(Body receipt) {
        return receipt.has("commit") ? " in commit " + commitOf(receipt) : "; nothing to commit";
    }

    static String commitOf(Body receipt) {
        return receipt.object("commit").text("graph_commit_id");
    }
}
