package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.reclaim.CleanupOptions;
import omnigraph.graph.reclaim.CleanupResult;
import omnigraph.graph.reclaim.CleanupResult.Kind;
import omnigraph.graph.reclaim.CleanupResult.Outcome;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Gate;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CleanupTest extends CleanupFixture {

    @BeforeEach
    void empty() {
        Graph.create(storage(), SchemaCompiler.compile(SCHEMA), GraphOptions.defaults())
                .close();
        graph = open(storage(), GraphOptions.defaults());
    }

    @Test
    void aPreviewChangesNothingAndTellsWhatACleanupThenFrees() {
        for (int n = 1; n <= 4; n++) {
            overwrite(5000, n);
            put("d0", "x".repeat(10_000 * n));
        }
        var before = ObjectStore.local(root).inventory("");

        CleanupResult preview = graph.maintenance().cleanup(CleanupOptions.keeping(1));
        assertThat(ObjectStore.local(root).inventory("")).containsExactlyInAnyOrderElementsOf(before);
        long tables = bytesIn("tables/") + bytesIn("keys/");
        CleanupResult done = cleanup(1);

        assertThat(List.of(preview.outcome(), done.outcome())).containsExactly(Outcome.PREVIEWED, Outcome.COMPLETED);
        assertThat(List.of(preview.commitsRemoved(), done.commitsRemoved())).containsOnly(8L);
        assertThat(List.of(preview.freed().get(Kind.TABLES), done.freed().get(Kind.TABLES)))
                .containsOnly(tables - bytesIn("tables/") - bytesIn("keys/"));
        assertThat(preview.freed().get(Kind.BLOBS))
                .isEqualTo(done.freed().get(Kind.BLOBS))
                .isBetween(60_000L, 61_000L);
        String table = "tables/" + graph.snapshot().catalog().types().getFirst().id();
        assertThat(List.of(table + "/data", "keys", "blobs"))
                .allMatch(folder -> filesIn(folder).size() == 1);
        assertThat(List.of(table + "/_versions", table + "/_transactions"))
                .allMatch(folder -> filesIn(folder).size() == 2);
        reopen(GraphOptions.defaults());
        assertThat(rows(TOTAL)).containsExactly("5000 20000.0");
        assertThat(text(graph.snapshot(), "d0")).hasSize(40_000);
    }

    @Test
    void theLogAndCheckpointsShrink() {
        for (int i = 0; i < 200; i++) {
            mutate("insert Doc { name: \"a\", n: %d }".formatted(i));
            if (i % 50 == 49) {
                graph.fold();
            }
        }
        long log = bytesIn("__manifest/");
        long checkpoints = bytesIn("checkpoints/");

        cleanup(1);

        assertThat(bytesIn("__manifest/")).isLessThan(log / 3);
        assertThat(bytesIn("checkpoints/")).isLessThan(checkpoints / 10);
        reopen(GraphOptions.defaults());
        assertThat(rows(TOTAL)).containsExactly("1 199.0");
        assertThat(cleanup(1).commitsRemoved()).isZero();
    }

    @Test
    void eachBranchKeepsItsNewestCommitsAndItsFork() {
        List<Commit> main = new ArrayList<>();
        List<Commit> work = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            main.add(insert("main", "m" + i));
            if (i == 2) {
                fork("main", "work");
                fork("main", "gone");
            } else if (i > 2) {
                work.add(insert("work", "w" + i));
            }
        }
        Commit gone = insert("gone", "g");
        graph.branches().delete(on("gone")).await();

        cleanup(2);

        for (int round = 0; round < 2; round++) {
            assertThat(readable(main)).containsExactly(main.get(2), main.get(6), main.get(7));
            assertThat(readable(work)).isEqualTo(work.subList(3, 5));
            assertThat(readable(List.of(gone))).isEmpty();
            assertThat(rows(at(work.get(3)), NAMES)).containsExactly("m0", "m1", "m2", "w3", "w4", "w5", "w6");
            assertThat(graph.commits().history("main")).containsExactly(main.get(7), main.get(6));
            reopen(GraphOptions.defaults());
        }
        var start = graph.branches()
                .createAt(WriteOptions.DEFAULT, "past", main.get(4).id());
        assertThat(refused(ErrorCode.BRANCH_START_NOT_RETAINED, "not retained", start::await)
                        .detail())
                .isEqualTo(new ErrorDetail.BranchStart(main.get(4).id(), "not_retained"));
        refused(ErrorCode.NOT_FOUND, "not found", () -> graph.commits().get("01ARZ3NDEKTSV4RRFFQ69G5FAV"));
    }

    @Test
    void eitherRuleRetains() {
        List<Commit> commits = List.of(insert("main", "a"), insert("main", "b"), insert("main", "c"));

        assertThat(graph.maintenance()
                        .cleanup(keeping(1).withOlderThan(Duration.ofDays(7)))
                        .commitsRemoved())
                .isZero();
        graph.maintenance().cleanup(keeping(2).withOlderThan(Duration.ofNanos(1)));

        assertThat(readable(commits)).isEqualTo(commits.subList(1, 3));
    }

    @Test
    void anOldCommitStaysIfItWasTheHeadLately() throws InterruptedException {
        Commit older = insert("main", "a");
        Commit old = insert("main", "b");
        Duration age = Duration.ofSeconds(1);
        Thread.sleep(age.plusMillis(50));
        Instant before = Instant.now();
        Commit young = insert("main", "c");

        graph.maintenance().cleanup(keeping(1).withOlderThan(age));

        assumeTrue(Instant.now().isBefore(before.plus(age)), "the newest commit was still young");
        assertThat(readable(List.of(older, old, young))).containsExactly(old, young);
    }

    @Test
    void itNeedsLeaveAndNoOtherSingleWriter() {
        Commit old = insert("main", "a");
        insert("main", "b");
        Graph guarded = open(GraphOptions.defaults().withGate(Gate.CLOSED));
        open(GraphOptions.defaults().withWriteMode(WriteMode.SINGLE));

        refused(
                ErrorCode.FORBIDDEN,
                "reclaim",
                () -> guarded.maintenance().cleanup(keeping(1).withActor("ann")));
        refused(ErrorCode.WRITER_BUSY, "single", () -> cleanup(1));

        assertThat(readable(List.of(old))).containsExactly(old);
    }

    @Test
    void commitsOffTheirBranchStayWhileTheyCanBeRead() {
        insert("main", "a");
        Commit unattached = aside("as unattached branch", "u");
        aside("as commit", "stale");
        insert("main", "b");
        insert("main", "c");
        Commit unpublished = aside("as commit", "d");

        cleanup(1);
        reopen(GraphOptions.defaults());

        assertThat(rows(at(unattached), NAMES)).containsExactly("a", "u");
        assertThat(graph.commits().offBranch("main", Commit.Kind.UNPUBLISHED)).containsExactly(unpublished);
        graph.commits().publish(WriteOptions.DEFAULT, unpublished.id());
        assertThat(rows(NAMES)).containsExactly("a", "b", "c", "d");
    }

    @Test
    void forkPointsDoNotEachCopyTheOverlay() {
        load(LoadMode.APPEND, docs("d", 2000, 1));
        for (int i = 0; i < 30; i++) {
            insert("main", "between" + i);
            insert("main", "fork" + i);
            fork("main", "b" + i);
        }

        cleanup(1);
        reopen(GraphOptions.defaults());

        assertThat(bytesIn("checkpoints/")).isLessThan(200_000);
        assertThat(rows(graph.snapshot(ReadTarget.branch("b29")), TOTAL)).containsExactly("2060 2000.0");
        graph.branches().delete(on("b0")).await();
        graph.branches().delete(on("b7")).await();
        assertThat(cleanup(1).commitsRemoved()).isEqualTo(2);
        reopen(GraphOptions.defaults());
        assertThat(rows(graph.snapshot(ReadTarget.branch("b8")), TOTAL)).containsExactly("2018 2000.0");
    }

    @Test
    void aBlobGoesWhenOnlyDeadRowsOrADroppedColumnNameIt() {
        overwrite(10, 1);
        List.of("d0", "d1", "d2").forEach(name -> put(name, name));
        graph.fold();
        mutate("delete Doc where name = \"d0\"");
        graph.fold();
        put("d1", "second");
        Commit third = put("d1", "third");
        put("d1", "fourth");

        cleanup(2);
        assertThat(filesIn("blobs")).hasSize(3);
        assertThat(List.of(text(at(third), "d1"), text(at(third), "d2"), text(graph.snapshot(), "d1")))
                .containsExactly("third", "d2", "fourth");

        graph.applySchema(WriteOptions.DEFAULT, "node Doc { name: String @key  n: I32? }", DataLoss.ALLOWED);
        cleanup(1);
        assertThat(filesIn("blobs")).isEmpty();
        assertThat(rows(TOTAL)).containsExactly("9 9.0");
    }

    @Test
    void receiptsOutliveTheirCommits() {
        List<Commit> first = new ArrayList<>();
        for (int round = 0; round < 2; round++) {
            first.add(keyed("k" + round));
            if (round == 0) {
                graph.fold();
            }
        }
        Commit head = insert("main", "z");

        cleanup(1);
        reopen(GraphOptions.defaults());

        assertThat(List.of(keyed("k0"), keyed("k1"))).isEqualTo(first);
        assertThat(graph.snapshot().commit()).isEqualTo(head);
    }

    @Test
    void soDoesThePlanOfASchemaChange() {
        var keyed = WriteOptions.DEFAULT.withIdempotencyKey("once");
        String wider = SCHEMA.replace("n: I32?", "n: I32?  note: String?");
        var first = graph.applySchema(keyed, wider, DataLoss.REFUSED);

        cleanup(1);

        var repeat = graph.applySchema(keyed, wider, DataLoss.REFUSED);
        assertThat(repeat.commit()).isEqualTo(first.commit());
        assertThat(repeat.plan().steps())
                .singleElement()
                .matches(step -> step.describe().contains("note"));
    }

    @Test
    void whatCrashesLeftGoesButWhatIsNotOursStays() throws IOException {
        overwrite(10, 1);
        String table = "tables/" + graph.snapshot().catalog().types().getFirst().id();
        List<Path> litter = touch(
                ".staging/half",
                "scratch/load-1",
                table + "/data/1.lance",
                table + "/.anchor-1/_versions/1.manifest",
                table + "/_versions/d1.manifest",
                "keys/1.lance-0",
                "blobs/01ARZ3NDEKTSV4RRFFQ69G5FAV",
                "leases/0-1-expired");
        List<Path> foreign = touch("notes.txt", ".git/HEAD", "blobs/README", table + "/_indices/1/index.idx");

        cleanup(1);

        assertThat(litter).noneMatch(Files::exists);
        assertThat(foreign).allMatch(Files::exists);
    }

    @Test
    void aSnapshotLastsAsLongAsItsCommitOrItsPin() {
        overwrite(100, 1);
        Snapshot removed = graph.snapshot();
        overwrite(100, 2);
        mutate("update Doc set { n: 3 } where n = 2");
        Snapshot retained = graph.snapshot();
        graph.fold();

        try (var _ = removed.pin()) {
            assertThat(cleanupWithoutWaiting()).isEqualTo(Outcome.DEFERRED);
            assertThat(rows(removed, TOTAL)).containsExactly("100 100.0");
        }
        assertThat(cleanup(1).freed().get(Kind.TABLES)).isPositive();

        refused(ErrorCode.NOT_RETAINED, "not retained", () -> rows(removed, TOTAL));
        assertThat(rows(retained, TOTAL)).containsExactly("100 300.0");
    }

    private Commit keyed(String key) {
        return graph.mutate(
                        WriteOptions.DEFAULT.withIdempotencyKey(key),
                        request("insert Doc { name: \"%s\" }".formatted(key)))
                .commit();
    }

    private Commit aside(String clause, String name) {
        return graph.mutate(
                        WriteOptions.DEFAULT,
                        QueryRequest.of("query m() %s { insert Doc { name: \"%s\" } }".formatted(clause, name)))
                .commit();
    }

    private List<Path> touch(String... names) throws IOException {
        List<Path> paths = new ArrayList<>();
        for (String name : names) {
            Files.createDirectories(root.resolve(name).getParent());
            paths.add(Files.writeString(root.resolve(name), "x"));
        }
        return paths;
    }
}
