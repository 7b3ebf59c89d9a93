package omnigraph.graph.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import omnigraph.graph.Graph;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.Snapshot;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteOptions;

/** All that callers asked and saw, against which a graph's history is audited. */
final class Ledger {
    private record State(Commit commit, Model model) {}

    private final Map<String, Request> requests = new LinkedHashMap<>();
    private final Queue<State> sightings = new ConcurrentLinkedQueue<>();

    /** The commits that an audit has seen, by id, oldest first, with what the model says of each. */
    private final LinkedHashMap<String, State> history = new LinkedHashMap<>();

    Request newRequest(Workload.Kind kind, Random random, boolean withKey) {
        int stamp = requests.size() + 1;
        WriteOptions options =
                WriteOptions.DEFAULT.withActor("r" + stamp).withIdempotencyKey(withKey ? "key" + stamp : null);
        Request request = new Request(kind, Workload.make(kind, random, stamp), options);
        requests.put(options.actor(), request);
        return request;
    }

    /** A read, on any thread. The next audit judges it. */
    Commit read(Graph graph) {
        Snapshot snapshot = graph.snapshot();
        sightings.add(new State(snapshot.commit(), Model.of(snapshot)));
        return snapshot.commit();
    }

    /** No request may be under way. */
    void audit(Graph graph) {
        extendHistory(graph, read(graph));
        for (State seen = sightings.poll(); seen != null; seen = sightings.poll()) {
            assertThat(history.get(seen.commit().id()))
                    .as("the model of what a read saw")
                    .isEqualTo(seen);
        }
        for (Request request : requests.values()) {
            if (request.receipt() != null) {
                assertThat(history.containsKey(request.receipt().id()))
                        .as("%s was acknowledged as %s, which is lost", request, request.receipt())
                        .isTrue();
            }
        }
        List<String> actors = new ArrayList<>();
        for (State state : history.values().stream().skip(1).toList()) {
            Request request = requests.get(state.commit().actor());
            assertThat(request.explains(state.commit()))
                    .as("%s made %s, but its caller was told otherwise", request, state.commit())
                    .isTrue();
            actors.add(state.commit().actor());
        }
        assertThat(actors).as("the requests that were applied").doesNotHaveDuplicates();
    }

    /** Reads the graph at every commit that it has had. */
    void auditPast(Graph graph) {
        history.forEach((id, state) -> assertThat(Model.of(graph.snapshot(ReadTarget.commit(id))))
                .as("the graph at %s", state.commit())
                .isEqualTo(state.model()));
    }

    private void extendHistory(Graph graph, Commit head) {
        Deque<Commit> unseen = new ArrayDeque<>();
        String id = head.id();
        for (; id != null && !history.containsKey(id); id = unseen.getFirst().parent()) {
            unseen.addFirst(graph.snapshot(ReadTarget.commit(id)).commit());
        }
        assertThat(id)
                .as("the last commit that was seen before, which must stay")
                .isEqualTo(history.isEmpty() ? null : history.lastEntry().getKey());
        for (Commit commit : unseen) {
            Model model = commit.parent() == null
                    ? Model.EMPTY
                    : Objects.requireNonNull(requests.get(commit.actor()), "a commit that nobody asked for")
                            .action
                            .effect()
                            .apply(history.get(commit.parent()).model());
            history.put(commit.id(), new State(commit, model));
        }
    }
}
