package omnigraph.dataplane;

import io.netty.util.AsciiString;
import java.util.function.Consumer;
import omnigraph.graph.Hosting;

/**
 * Gives a client its own writes on a replica that may serve stale reads. A commit that even a probe does not find is no
 * error: the read is then as fresh as can be, and tells nobody which commits exist.
 */
record MinCommit(Hosting graph) implements Routes.Prelude {
    private static final AsciiString HEADER = AsciiString.cached("Omnigraph-Min-Commit");

    @Override
    public void run(Exchange exchange, Consumer<Exchange> handler) {
        String commit = Contract.commitId(exchange.request().headers(), HEADER);
        if (commit == null || !graph.mayLack(commit)) {
            handler.accept(exchange);
            return;
        }
        exchange.after(graph.probe(), _ -> handler.accept(exchange));
    }
}
