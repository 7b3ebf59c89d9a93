package omnigraph.graph.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.PinnedVersions;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.Snapshot;
import omnigraph.graph.simulation.Workload.Kind;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event;
import omnigraph.graph.write.WriteOptions;

/** All that callers asked and saw, against which a graph's history is audited. */
final class Ledger {
    private record State(Commit commit, Model model) {}

    private record BranchEvent(Kind kind, String branch) {}

    final Transcript transcript = new Transcript();

    /** By actor. */
    private final Map<String, Request> requests = new LinkedHashMap<>();

    /** Those that were asked for, and those whose deletion was, whether or not it came to be. */
    private final Deque<String> branches = new ArrayDeque<>();

    private final Deque<String> freedNames = new ArrayDeque<>();
    private final Queue<State> sightings = new ConcurrentLinkedQueue<>();

    // What the entries up to the last audit add up to. Commits are by id, and heads by branch.
    private final Map<String, State> history = new LinkedHashMap<>();
    private final Map<String, String> heads = new HashMap<>();
    private final Multiset<BranchEvent> branchEvents = HashMultiset.create();
    private long entries;
    private boolean isPruned;

    /** Mostly on {@code main}, and else on the newest branch. Merges go only into {@code main}, so each has one base. */
    Request newRequest(Kind kind, Random random, boolean withKey) {
        int stamp = requests.size() + 1;
        String actor = "r" + stamp;
        String other = branches.isEmpty() ? "absent" : branches.getLast();
        String branch = kind == Kind.MERGE || random.nextInt(2) > 0 || branches.isEmpty() ? Commit.MAIN : other;
        if (kind == Kind.BRANCH) {
            other = freedNames.isEmpty() ? actor : freedNames.pop();
            branches.add(other);
        } else if (kind == Kind.DELETE_BRANCH) {
            branch = other;
            if (branches.pollLast() != null) {
                freedNames.push(other);
            }
        }
        var setting = new Workload.Setting(
                other, lastAcknowledged(branch), id -> history.get(id).model());
        WriteOptions options = WriteOptions.of(branch, actor).withIdempotencyKey(withKey ? "key" + stamp : null);
        Request request = new Request(kind, Workload.make(kind, random, stamp, setting), options, other);
        requests.put(actor, request);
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
        requests.forEach((actor, request) -> request.checkAgainst(commits.getOrDefault(actor, List.of())));
        // The log does not say who created or deleted a branch, so these are only counted.
        requests.values().stream()
                .filter(request -> request.kind == Kind.BRANCH || request.kind == Kind.DELETE_BRANCH)
                .collect(Collectors.groupingBy(request -> new BranchEvent(request.kind, request.otherBranch)))
                .forEach((event, asked) -> assertThat((long) branchEvents.count(event))
                        .as("how often %s happened", event)
                        .isBetween(
                                asked.stream().filter(Request::isAcknowledged).count(),
                                asked.stream().filter(Request::mayHaveHappened).count()));
    }

    /** Reads the graph at every commit that it has had. A cleanup may have removed any but those where branches meet. */
    void auditPast(Graph graph) {
        Set<String> bases = new HashSet<>();
        heads.values().forEach(head -> bases.add(base(head, heads.get(Commit.MAIN))));
        history.forEach((id, state) -> {
            try {
                assertThat(Model.of(graph.snapshot(ReadTarget.commit(id))))
                        .as("the graph at %s", state.commit())
                        .isEqualTo(state.model());
            } catch (GraphException failure) {
                if (failure.code() != ErrorCode.NOT_RETAINED || !isPruned || bases.contains(id)) {
                    throw failure;
                }
            }
        });
    }

    private Commit lastAcknowledged(String branch) {
        return requests.values().stream()
                .map(Request::receipt)
                .filter(commit -> commit != null && commit.branch().equals(branch))
                .reduce(null, (_, later) -> later);
    }

    /** Upkeep may settle an entry that was in doubt, and the audit then starts over. */
    private void auditBranches(Graph graph) {
        var state = PinnedVersions.latestState(graph);
        Map<String, String> found = new HashMap<>();
        state.ledger()
                .branches("")
                .forEach(branch -> found.put(branch.name(), branch.head().id()));
        for (String branch : found.keySet()) {
            try {
                var _ = read(graph, branch);
            } catch (GraphException failure) {
                if (failure.code() != ErrorCode.NOT_FOUND) {
                    throw failure;
                }
            }
        }
        if (PinnedVersions.latestState(graph).writes() != state.writes()) {
            auditBranches(graph);
            return;
        }
        assertThat(state.sequence()).as("the length of the log").isGreaterThanOrEqualTo(entries);
        while (entries < state.sequence()) {
            transcript.events(++entries).forEach(this::learn);
        }
        assertThat(found).as("the heads").isEqualTo(heads);
    }

    private void learn(Event event) {
        if (event instanceof Event.Committed committed) {
            Commit commit = committed.commit();
            assertThat(heads.put(commit.branch(), commit.id()))
                    .as("the head before %s", commit)
                    .isEqualTo(commit.parent());
            history.put(commit.id(), new State(commit, modelAt(commit)));
        } else if (event instanceof Event.Forked(var line)) {
            assertThat(line.fork().id()).as("the start of %s", line).isEqualTo(heads.get(line.from()));
            assertThat(heads.put(line.branch(), line.fork().id())).isNull();
            branchEvents.add(new BranchEvent(Kind.BRANCH, line.branch()));
        } else if (event instanceof Event.BranchDeleted(String name)) {
            assertThat(heads.remove(name)).isNotNull();
            branchEvents.add(new BranchEvent(Kind.DELETE_BRANCH, name));
        }
        isPruned |= event instanceof Event.Reclaimed;
    }

    /** That of its parent, after the request that the commit names. */
    private Model modelAt(Commit commit) {
        if (commit.parent() == null) {
            return Model.EMPTY;
        }
        Model parent = history.get(commit.parent()).model();
        return commit.mergedParent() == null
                ? requests.get(commit.actor()).action.effect().apply(parent)
                : parent.taking(
                        history.get(base(commit.mergedParent(), commit.parent()))
                                .model(),
                        history.get(commit.mergedParent()).model());
    }

    private String base(String source, String target) {
        Set<String> ancestors = new HashSet<>();
        for (Deque<String> open = new ArrayDeque<>(List.of(target)); !open.isEmpty(); ) {
            Commit commit = history.get(open.pop()).commit();
            if (ancestors.add(commit.id())) {
                Stream.of(commit.parent(), commit.mergedParent())
                        .filter(id -> id != null)
                        .forEach(open::push);
            }
        }
        String base = source;
        while (!ancestors.contains(base)) {
            base = history.get(base).commit().parent();
        }
        return base;
    }
}
