package omnigraph.cluster;

import java.time.Duration;
import omnigraph.storage.Root;

/**
 * The times that servers and deployments agree on.
 *
 * @param poll how often a server reads the ledger
 * @param trust how long a server acts on what it read, so how long a deployment waits before it deletes a graph
 */
record Cadence(Duration poll, Duration trust) {
    static Cadence of(Root root) {
        return switch (root) {
            case Root.Folder _ -> new Cadence(Duration.ofMillis(100), Duration.ofMillis(500));
            case Root.Cloud _ -> new Cadence(Duration.ofSeconds(1), Duration.ofSeconds(3));
        };
    }
}
