package omnigraph.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** Ends the outstanding deployment by recording what the graphs show of it, whether it finished or was interrupted. */
final class Settlement {
    private Settlement() {}

    /** {@code failures} has the reasons that are known, by graph. */
    static Ledger of(Ledger ledger, GraphFolders graphs, Map<String, String> failures) {
        Ledger.Outstanding wanted = requireNonNull(ledger.outstanding());
        Map<String, String> before = ledger.graphs(), after = Ledger.graphsOf(wanted.resources());
        Map<String, String> outcomes = new TreeMap<>();
        Set<String> behind = new HashSet<>();
        for (String id : Sets.union(before.keySet(), after.keySet())) {
            String release = after.get(id);
            if (Objects.equals(before.get(id), release) && !failures.containsKey(id)) {
                continue;
            }
            if (hasReached(graphs, id, release)) {
                outcomes.put(id, release == null ? "deleted" : "applied");
            } else {
                behind.add(id);
                outcomes.put(id, "not applied: " + failures.getOrDefault(id, "the deployment was interrupted"));
            }
        }
        Map<String, String> applied = new TreeMap<>(
                Maps.filterKeys(wanted.resources(), address -> !behind.contains(Release.graphOf(address))));
        applied.putAll(Maps.filterKeys(ledger.resources(), address -> behind.contains(Release.graphOf(address))));
        return ledger.ended(
                applied,
                new Receipt.Result(
                        wanted.id(),
                        wanted.actor(),
                        wanted.inputDigest(),
                        ledger.resultRevision() + 1,
                        wanted.configDigest(),
                        outcomes,
                        behind.isEmpty()));
    }

    private static boolean hasReached(GraphFolders graphs, String id, @Nullable String release) {
        try {
            return release == null ? graphs.isGone(id) : release.equals(graphs.activeRelease(id));
        } catch (GraphException _) {
            return false;
        }
    }
}
