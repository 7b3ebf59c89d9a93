package omnigraph.cluster;

import static java.util.Objects.requireNonNull;

import com.github.f4b6a3.ulid.Ulid;
import com.github.f4b6a3.ulid.UlidCreator;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/**
 * One revision of what has been applied to a cluster.
 *
 * @param resultRevision counts the deployments that have ended
 * @param resources digests by address
 * @param births for each graph, the id of the deployment that added it
 * @param clusterPolicy the digest of its source
 * @param results the newest, oldest first
 */
record Ledger(
        int version,
        String ledgerId,
        long revision,
        long resultRevision,
        Map<String, String> resources,
        Map<String, String> births,
        @Nullable String clusterPolicy,
        @Nullable Outstanding outstanding,
        List<Receipt.Result> results) {
    static final int VERSION = 1;
    private static final int KEPT_RESULTS = 32;

    /** A deployment that has begun and not ended. Without a lock, nobody is working on it. */
    record Outstanding(
            String id,
            @Nullable String actor,
            String inputDigest,
            String configDigest,
            Map<String, String> resources,
            @Nullable String clusterPolicy,
            @Nullable Lock lock) {
        @Nullable
        Lock liveLock() {
            return lock != null && lock.expiresAtMillis > System.currentTimeMillis() ? lock : null;
        }
    }

    record Lock(String id, long expiresAtMillis) {}

    /** What comes before the first revision, and is never stored. */
    static Ledger empty() {
        return new Ledger(VERSION, UlidCreator.getUlid().toString(), 0, 0, Map.of(), Map.of(), null, null, List.of());
    }

    /** Whether or not it has expired. */
    @Nullable
    String lockId() {
        return outstanding == null || outstanding.lock == null ? null : outstanding.lock.id;
    }

    long nextSequence() {
        return resultRevision + (outstanding == null ? 1 : 2);
    }

    String newId() {
        return "%s:%d:%s".formatted(ledgerId, nextSequence(), UlidCreator.getUlid());
    }

    /** The digest of each graph's release, by id. */
    SortedMap<String, String> graphs() {
        return graphsOf(resources);
    }

    /** Without those that the outstanding deployment is to delete. */
    Map<String, String> servedGraphs() {
        Map<String, String> served = graphs();
        if (outstanding != null) {
            served.keySet().retainAll(graphsOf(outstanding.resources).keySet());
        }
        return served;
    }

    String birthOf(String graphId) {
        return requireNonNull(births.get(graphId));
    }

    static SortedMap<String, String> graphsOf(Map<String, String> resources) {
        SortedMap<String, String> graphs = new TreeMap<>();
        resources.forEach((address, digest) -> {
            if (address.startsWith(Deployment.GRAPH)) {
                graphs.put(address.substring(Deployment.GRAPH.length()), digest);
            }
        });
        return graphs;
    }

    Ledger with(Outstanding next) {
        return new Ledger(
                version, ledgerId, revision + 1, resultRevision, resources, births, clusterPolicy, next, results);
    }

    Ledger withLock(@Nullable Lock lock) {
        Outstanding now = requireNonNull(outstanding);
        return with(new Outstanding(
                now.id, now.actor, now.inputDigest, now.configDigest, now.resources, now.clusterPolicy, lock));
    }

    Ledger ended(Map<String, String> applied, Receipt.Result result) {
        List<Receipt.Result> kept = Stream.concat(
                        results.stream().skip(Math.max(0, results.size() + 1 - KEPT_RESULTS)), Stream.of(result))
                .toList();
        return new Ledger(
                version,
                ledgerId,
                revision + 1,
                resultRevision + 1,
                applied,
                Maps.toMap(graphsOf(applied).keySet(), id -> births.getOrDefault(id, result.id())),
                requireNonNull(outstanding).clusterPolicy,
                null,
                kept);
    }

    static boolean isId(String text) {
        String[] parts = text.split(":", -1);
        return parts.length == 3 && parts[1].matches("[1-9]\\d{0,17}") && Ulid.isValid(parts[2]);
    }

    Receipt find(String id) {
        String[] parts = id.split(":", -1);
        if (!isId(id)) {
            throw GraphException.invalidInput(
                    "a deployment's id is LEDGER_ID:NEXT_SEQUENCE:ULID, of which the cluster's status gives the first two");
        }
        if (!parts[0].equals(ledgerId)) {
            return new Receipt(id, "different_ledger", null, null);
        }
        if (outstanding != null && outstanding.id.equals(id)) {
            return new Receipt(id, Receipt.OUTSTANDING, outstanding.actor, null);
        }
        for (Receipt.Result result : results) {
            if (result.id().equals(id)) {
                return new Receipt(id, "complete", result.actor(), result);
            }
        }
        long sequence = Long.parseLong(parts[1]);
        String status = sequence >= nextSequence()
                ? "not_recorded"
                : sequence <= resultRevision - results.size() ? "result_expired" : "identity_mismatch";
        return new Receipt(id, status, null, null);
    }
}
