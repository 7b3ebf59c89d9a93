package omnigraph.graph.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import omnigraph.graph.Graph;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.Snapshot;
import omnigraph.graph.branch.BranchInfo;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteOptions;

/** All that callers asked and saw, against which a graph's history is audited. */
final class Ledger {
    private record State(Commit commit, Model model) {}

    /** By actor. */
    private final Map<String, Request> requests = new LinkedHashMap<>();

    /** Those that were asked for, whether or not they came to be. Each is named after the actor who asked. */
    private final List<String> branches = new ArrayList<>();

    private final Queue<State> sightings = new ConcurrentLinkedQueue<>();

    /** The commits that an audit has seen, by id, with what the model says of each. */
    private final Map<String, State> history = new LinkedHashMap<>();

    /** Where the last audit found each branch. */
    private final Map<String, String> heads = new HashMap<>();

    /** Mostly on {@code main}, and else on the newest branch. */
    Request newRequest(Workload.Kind kind, Random random, boolean withKey) {
        int stamp = requests.size() + 1;
        String branch = random.nextInt(3) > 0 || branches.isEmpty() ? Commit.MAIN : branches.getLast();
        WriteOptions options = WriteOptions.of(branch, "r" + stamp).withIdempotencyKey(withKey ? "key" + stamp : null);
        Request request = new Request(kind, Workload.make(kind, random, stamp), options);
        requests.put(options.actor(), request);
        if (kind == Workload.Kind.BRANCH) {
            branches.add(options.actor());
        }
        return request;
    }

    /** A read, on any thread. The next audit judges it. */
    Commit read(Graph graph, String branch) {
        Snapshot snapshot = graph.snapshot(ReadTarget.branch(branch));
        sightings.add(new State(snapshot.commit(), Model.of(snapshot)));
        return snapshot.commit();
    }

    /** No request may be under way. */
    void audit(Graph graph) {
        auditBranches(graph);
        for (State seen = sightings.poll(); seen != null; seen = sightings.poll()) {
            assertThat(history.get(seen.commit().id()))
                    .as("the model of what a read saw")
                    .isEqualTo(seen);
        }
        Map<String, List<Commit>> commits = history.values().stream()
                .map(State::commit)
                .filter(commit -> commit.parent() != null)
                .collect(Collectors.groupingBy(Commit::actor));
        requests.forEach((actor, request) ->
                request.checkAgainst(commits.getOrDefault(actor, List.of()), heads.containsKey(actor)));
    }

    /** Reads the graph at every commit that it has had. */
    void auditPast(Graph graph) {
        history.forEach((id, state) -> assertThat(Model.of(graph.snapshot(ReadTarget.commit(id))))
                .as("the graph at %s", state.commit())
                .isEqualTo(state.model()));
    }

    private void auditBranches(Graph graph) {
        List<String> names =
                graph.branches().list().stream().map(BranchInfo::name).toList();
        assertThat(names).as("the branches").contains(Commit.MAIN).containsAll(heads.keySet());
        for (String branch : names) {
            String head = read(graph, branch).id();
            learn(graph, head);
            String before = heads.put(branch, head);
            assertThat(before == null || descendsFrom(head, before))
                    .as("%s was once seen at %s, which it has lost", branch, history.get(before))
                    .isTrue();
        }
    }

    /** The model at a commit is that of its parent, after the request that the commit names. */
    private Model learn(Graph graph, String id) {
        if (!history.containsKey(id)) {
            Commit commit = graph.snapshot(ReadTarget.commit(id)).commit();
            Model model = commit.parent() == null
                    ? Model.EMPTY
                    : requests.get(commit.actor()).action.effect().apply(learn(graph, commit.parent()));
            history.put(id, new State(commit, model));
        }
        return history.get(id).model();
    }

    private boolean descendsFrom(String id, String ancestor) {
        return id != null
                && (id.equals(ancestor) || descendsFrom(history.get(id).commit().parent(), ancestor));
    }
}
