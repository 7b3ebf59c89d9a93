package omnigraph.graph.lineage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.Snapshot;
import omnigraph.graph.changes.DiffPage;
import omnigraph.graph.changes.PageRequest;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.merge.MergeOptions.Granularity;
import omnigraph.graph.merge.MergeOptions.Side;
import omnigraph.graph.reclaim.CleanupOptions;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteOptions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** One seed's operations, each done to a real graph, through either of two handles, and to the model. */
final class RandomHistory implements AutoCloseable {
    private static final List<String> BRANCHES = List.of("a", "b", "c");
    private static final String MAIN = "main", PIN = "pin";

    /** What was done, to tell a failure by. */
    final List<String> steps = new ArrayList<>();

    private final Path root;
    private final Random random;
    private final Edits edits;
    private final GraphOptions options;
    private final Consumer<String> seen;
    private final List<Graph> handles = new ArrayList<>();
    private final List<Version> versions = new ArrayList<>();
    private final Map<String, Version> heads = new TreeMap<>();
    private final Map<String, Object> lives = new HashMap<>();
    private final Map<String, Follower> followers = new HashMap<>();

    /** {@code seen} hears of each kind of case that comes up. */
    RandomHistory(Path root, long seed, Consumer<String> seen) {
        this.root = root;
        this.seen = seen;
        random = new Random(seed);
        edits = new Edits(random);
        // With small overlays, loads go straight to Lance, and folds and checkpoints run beside everything.
        options = seed % 3 == 0 ? GraphOptions.defaults().withUpkeep(1024, 4096) : GraphOptions.defaults();
        handles.add(Graph.create(root, Layout.FIRST.source(), options));
        handles.add(Graph.open(root, options));
        lives.put(MAIN, new Object());
        record(MAIN, graph().snapshot().commit(), null, Content.EMPTY);
    }

    void run(int operations) throws IOException {
        for (int i = 0; i < operations; i++) {
            String branch = pick(heads.keySet());
            int choice = random.nextInt(100);
            if (choice < 40) {
                write(branch, edits.next(heads.get(branch).content));
            } else if (choice < 43) {
                write(branch, edits.migration(heads.get(branch).content));
            } else if (choice < 59) {
                merge(pick(heads.keySet()), branch);
            } else if (choice < 63) {
                crissCross(pick(heads.keySet()), branch);
            } else if (choice < 69) {
                revert(branch);
            } else if (choice < 79) {
                createOrDelete(pick(BRANCHES), branch);
            } else if (choice < 87) {
                follow(branch);
            } else if (choice < 91) {
                diff();
            } else {
                upkeep(choice);
            }
        }
        checkAll();
        for (String branch : heads.keySet()) {
            follow(branch);
        }
    }

    private void write(String branch, Edits.Edit edit) throws IOException {
        steps.add(branch + ": " + edit.label());
        if (edit.result().isValid()) {
            expect(branch, edit.write().apply(graph(), on(branch)), null, edit.result());
        } else {
            assertThat(refusal(() -> edit.write().apply(graph(), on(branch))))
                    .isIn(ErrorCode.CONSTRAINT_VIOLATED, ErrorCode.KEY_CONFLICT);
            expect(branch, null, null, heads.get(branch).content);
        }
    }

    private void merge(String source, String target) throws IOException {
        if (source.equals(target)) {
            return;
        }
        MergeOptions how = mergeOptions();
        steps.add("merge %s into %s, %s".formatted(source, target, how));
        Version theirs = heads.get(source), ours = heads.get(target);
        List<Version> bases = theirs.basesWith(ours);
        Supplier<Commit> merge =
                () -> graph().branches().merge(on(target), source, how).commit();
        if (ours.ancestors.contains(theirs)) {
            assertThat(merge.get()).isNull();
        } else if (bases.stream().anyMatch(base -> !base.isRetained)) {
            // Only a branch that was made from an old commit after a cleanup can need such a base.
            assertThat(refusal(merge::get)).isEqualTo(ErrorCode.NOT_RETAINED);
        } else {
            assertThat(graph().branches().mergeBase(source, target).base().id())
                    .isIn(bases.stream().map(base -> base.id).toList());
            var rule = new ThreeWay(
                    bases.stream().map(base -> base.content).toList(), theirs.content, ours.content, how, false);
            combine(bases.size() > 1 ? "criss-cross" : "merge", target, rule, theirs, merge);
        }
    }

    /** Each merges what the other had before, which leaves them two bases. Chance alone seldom does that. */
    private void crissCross(String one, String another) throws IOException {
        graph().branches().create(on(one), PIN).await();
        started(PIN, heads.get(one));
        merge(another, one);
        merge(PIN, another);
        delete(PIN);
    }

    private void revert(String branch) throws IOException {
        Version head = heads.get(branch);
        List<Version> own = versions.stream().filter(head.ancestors::contains).toList();
        Version undone = own.get(Math.max(0, own.size() - 1 - random.nextInt(6)));
        if (undone.parent == null) {
            return;
        }
        MergeOptions how = mergeOptions();
        steps.add("%s: revert %s, %s".formatted(branch, undone.id, how));
        Supplier<Commit> revert =
                () -> graph().commits().revert(on(branch), undone.id, how).commit();
        if (undone.isRetained && undone.parent.isRetained) {
            combine(
                    "revert",
                    branch,
                    new ThreeWay(List.of(undone.content), undone.parent.content, head.content, how, true),
                    null,
                    revert);
        } else {
            assertThat(refusal(revert::get)).isIn(ErrorCode.NOT_RETAINED, ErrorCode.NOT_FOUND);
        }
    }

    private void combine(String kind, String branch, ThreeWay rule, Version mergedParent, Supplier<Commit> write)
            throws IOException {
        try {
            Content result = rule.result();
            Commit commit = write.get();
            assertThat(commit != null || mergedParent == null)
                    .as("a merge makes a commit")
                    .isTrue();
            expect(branch, commit, mergedParent, result);
            seen.accept(kind);
        } catch (ThreeWay.Refusal expected) {
            assertThat(refusal(write::get)).isEqualTo(expected.code);
            expect(branch, null, null, rule.target());
            seen.accept(kind + " " + expected.code);
        }
    }

    private void createOrDelete(String name, String from) {
        if (heads.containsKey(name)) {
            if (random.nextInt(3) == 0) {
                delete(name);
            }
            return;
        }
        Version start = heads.get(from);
        if (random.nextBoolean()) {
            graph().branches().create(on(from), name).await();
        } else {
            start = pick(versions.stream()
                    .filter(version -> version.isRetained && lives.containsValue(version.life))
                    .toList());
            graph().branches().createAt(WriteOptions.DEFAULT, name, start.id).await();
        }
        started(name, start);
    }

    private void delete(String name) {
        steps.add("delete " + name);
        graph().branches().delete(on(name)).await();
        List.of(heads, lives, followers).forEach(byName -> byName.remove(name));
    }

    private void started(String name, Version start) {
        steps.add("create %s at %s".formatted(name, start.id));
        heads.put(name, start);
        lives.put(name, new Object());
    }

    private void follow(String branch) throws IOException {
        steps.add("follow " + branch);
        Follower follower = followers.get(branch);
        if (follower != null && !isRetainedSince(follower.commit, heads.get(branch))) {
            assertThat(refusal(() -> followers.get(branch).catchUp(graph(), 1000)))
                    .isEqualTo(ErrorCode.CHANGE_FEED_GAP);
            seen.accept("feed reclaimed");
            follower = null;
        }
        if (follower == null) {
            follower = new Follower(graph(), branch);
            followers.put(branch, follower);
        }
        follower.catchUp(graph(), 1 + random.nextInt(20));
        assertThat(follower.commit).isEqualTo(heads.get(branch).id);
        assertThat(follower.copy).isEqualTo(heads.get(branch).content.named());
    }

    private void diff() throws IOException {
        List<Version> retained =
                versions.stream().filter(version -> version.isRetained).toList();
        Version from = pick(retained);
        Version to = pick(retained.stream()
                .filter(version -> version.content.layout().equals(from.content.layout()))
                .toList());
        steps.add("diff %s %s".formatted(from.id, to.id));
        var entities = from.content.named();
        PageRequest request = PageRequest.FIRST.withLimit(1 + random.nextInt(20));
        do {
            DiffPage page = graph().changes().diff(from.id, to.id, request);
            Follower.apply(graph(), page.changes(), entities);
            request = request.withToken(page.nextPageToken());
        } while (request.token() != null);
        assertThat(entities).isEqualTo(to.content.named());
    }

    private void upkeep(int choice) throws IOException {
        switch (choice) {
            case 91, 92, 93 -> {
                steps.add("fold");
                graph().fold();
            }
            case 94, 95, 96 -> {
                steps.add("restart");
                handles.removeFirst().close();
                handles.add(Graph.open(root, options));
            }
            case 97 -> {
                String branch = pick(heads.keySet());
                steps.add("optimize " + branch);
                expect(branch, graph().maintenance().optimize(on(branch)).commit(), null, heads.get(branch).content);
            }
            default -> cleanup(1 + random.nextInt(8));
        }
    }

    /** The graph may retain more than it must, so the model asks what is gone. */
    private void cleanup(int keep) throws IOException {
        steps.add("cleanup, keeping " + keep);
        List<Version> needed = new ArrayList<>();
        for (Version head : heads.values()) {
            Version at = head;
            for (int i = 0; i < keep && at != null; i++, at = at.parent) {
                needed.add(at);
            }
            heads.values().forEach(other -> needed.addAll(head.basesWith(other)));
        }
        graph().maintenance()
                .cleanup(CleanupOptions.keeping(keep).withGrace(Duration.ZERO).confirmed());
        for (Version version : versions) {
            if (version.isRetained
                    && !needed.contains(version)
                    && graph().commits().branchOf(version.id).isEmpty()) {
                version.isRetained = false;
                seen.accept("commit removed");
            }
        }
        checkAll();
    }

    private void expect(String branch, Commit commit, Version mergedParent, Content content) throws IOException {
        if (commit == null) {
            assertThat(content)
                    .as("the content after a write that made no commit")
                    .isEqualTo(heads.get(branch).content);
        } else {
            record(branch, commit, mergedParent, content);
        }
        check(graph().snapshot(ReadTarget.branch(branch)), heads.get(branch));
    }

    private void record(String branch, Commit commit, Version mergedParent, Content content) {
        steps.add("  -> " + commit.id());
        versions.add(new Version(commit.id(), heads.get(branch), mergedParent, content, lives.get(branch)));
        heads.put(branch, versions.getLast());
    }

    /** On a new handle, which can answer from nothing but the disk. */
    private void checkAll() throws IOException {
        try (Graph fresh = Graph.open(root, options)) {
            for (Version version : versions) {
                if (version.isRetained) {
                    check(fresh.snapshot(ReadTarget.commit(version.id)), version);
                } else {
                    assertThat(refusal(() -> fresh.snapshot(ReadTarget.commit(version.id))))
                            .isIn(ErrorCode.NOT_RETAINED, ErrorCode.NOT_FOUND);
                }
            }
            assertThat(fresh.branches().list())
                    .map(branch -> branch.name() + " " + branch.head().id())
                    .isEqualTo(heads.entrySet().stream()
                            .map(head -> head.getKey() + " " + head.getValue().id)
                            .toList());
            assertThat(fresh.maintenance().repair(null, false).damage()).isEmpty();
        }
    }

    private static void check(Snapshot snapshot, Version version) throws IOException {
        Commit commit = snapshot.commit();
        assertThat(commit.id()).isEqualTo(version.id);
        assertThat(commit.parent()).isEqualTo(version.parent == null ? null : version.parent.id);
        assertThat(commit.mergedParent()).isEqualTo(version.mergedParent == null ? null : version.mergedParent.id);
        assertThat(snapshot.catalog().source())
                .isEqualTo(version.content.layout().source());
        var export = new ByteArrayOutputStream();
        snapshot.export(List.of(), export);
        assertThat(Records.read(export)).as("commit %s", version.id).isEqualTo(version.content.named());
        var hops = QueryRequest.of(
                "query q() { match { $a: Person  $a $e:knows $b } return { $a.name as a, $b.name as b } }");
        assertThat(snapshot.query(hops).toList())
                .map(row -> row.get("a") + ">" + row.get("b"))
                .containsExactlyInAnyOrderElementsOf(version.content.edges());
    }

    private static boolean isRetainedSince(String commit, Version head) {
        Version at = head;
        while (at.isRetained && !at.id.equals(commit)) {
            at = at.parent;
        }
        return at.isRetained;
    }

    private MergeOptions mergeOptions() {
        return MergeOptions.DEFAULT
                .withGranularity(pick(List.of(Granularity.values())))
                .withPrefer(random.nextBoolean() ? null : pick(List.of(Side.values())));
    }

    private static ErrorCode refusal(ThrowingCallable call) {
        GraphException failure = catchThrowableOfType(GraphException.class, call);
        assertThat(failure).as("a refusal").isNotNull();
        return failure.code();
    }

    private Graph graph() {
        return pick(handles);
    }

    private <T> T pick(Collection<T> choices) {
        return List.copyOf(choices).get(random.nextInt(choices.size()));
    }

    private static WriteOptions on(String branch) {
        return WriteOptions.of(branch, null);
    }

    @Override
    public void close() {
        handles.forEach(Graph::close);
    }
}
