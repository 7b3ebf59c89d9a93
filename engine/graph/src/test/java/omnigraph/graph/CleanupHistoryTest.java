package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.changes.Baseline;
import omnigraph.graph.changes.ChangeFilter;
import omnigraph.graph.changes.FeedRequest;
import omnigraph.graph.changes.FeedStart;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.maintain.OptimizeResult;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.merge.MergeResult;
import omnigraph.graph.reclaim.CleanupResult.Outcome;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Merges, the feed, loads and optimize, with cleanups before and amid them. */
class CleanupHistoryTest extends CleanupFixture {

    @BeforeEach
    void empty() {
        create(SCHEMA);
    }

    @Test
    void branchesMergeAgainAndAgainEvenCrosswise() {
        fork("main", "a");
        fork("main", "b");
        for (int round = 0; round < 3; round++) {
            insert("a", "a" + round);
            insert("b", "b" + round);
            fork("a", "earlier");
            merge("b", "a");
            merge("earlier", "b");
            graph.branches().delete(on("earlier")).await();
            List.of("a", "b").forEach(branch -> insert(branch, "same"));
            cleanup(1);
            reopen(GraphOptions.defaults());
        }

        merge("a", "main");
        cleanup(1);
        merge("b", "main");

        assertThat(rows(NAMES)).containsExactly("a0", "a1", "a2", "b0", "b1", "b2", "same");
    }

    @Test
    void aBranchFromAnyRetainedCommitStillHasItsMergeBases() {
        fork("main", "work");
        insert("work", "first");
        Commit past = merge("work", "main").commit();
        List.of("second", "third", "fourth").forEach(name -> insert("work", name));
        merge("work", "main");

        cleanup(2);

        graph.branches().createAt(WriteOptions.DEFAULT, "past", past.id()).await();
        merge("work", "past");
        assertThat(rows(graph.snapshot(ReadTarget.branch("past")), NAMES)).hasSize(4);
    }

    @Test
    void aCleanupWaitsForAMergeWhichStartsOverIfItsSourceCommitGoes() {
        diverge();
        graph = open(afterEachVersion(storage()), TINY_OVERLAYS);
        interlude.set(() -> {
            insert("work", "later");
            assertThat(cleanupWithoutWaiting()).isEqualTo(Outcome.DEFERRED);
        });

        merge("work", "main");

        graph.branches().delete(on("work")).await();
        cleanup(1);
        reopen(GraphOptions.defaults());
        assertThat(rows(TOTAL)).containsExactly("401 600.0");
        assertThat(text(graph.snapshot(), "w0")).isEqualTo("from work");
    }

    @Test
    void aMergeThatACleanupGaveUpOnPublishesNothing() {
        diverge();
        Graph stalled = open(unheard(afterEachVersion(storage())), TINY_OVERLAYS);
        interlude.set(() -> cleanup(1));

        refused(
                ErrorCode.UNAVAILABLE,
                "outlasted the grace period",
                () -> stalled.branches().merge(WriteOptions.DEFAULT, "work", MergeOptions.DEFAULT));

        stalled.branches().merge(WriteOptions.DEFAULT, "work", MergeOptions.DEFAULT);
        assertThat(rows(TOTAL)).containsExactly("400 600.0");
    }

    @Test
    void aRevertBringsBackABlobOnlyWhileTheParentIsRetained() {
        Commit first = insert("main", "a");
        put("a", "old");
        Commit replaced = put("a", "new");
        cleanup(2);

        graph.commits().revert(WriteOptions.DEFAULT, replaced.id(), MergeOptions.DEFAULT);
        cleanup(1);

        assertThat(text(graph.snapshot(), "a")).isEqualTo("old");
        assertThat(filesIn("blobs")).hasSize(1);
        for (Commit commit : List.of(first, graph.snapshot().commit())) {
            refused(
                    ErrorCode.NOT_RETAINED,
                    "cleanup",
                    () -> graph.commits().revert(WriteOptions.DEFAULT, commit.id(), MergeOptions.DEFAULT));
        }
    }

    @Test
    void aBaselineOutlastsACleanupAndItsConsumerGoesOnOrHearsOfTheGap() throws IOException {
        overwrite(100, 1);
        FeedRequest lagging;
        try (Baseline baseline = graph.changes().baseline("main", ChangeFilter.ALL)) {
            lagging = FeedRequest.of("main", FeedStart.cursor(baseline.cursor()));
            overwrite(10, 2);
            assertThat(cleanupWithoutWaiting()).isEqualTo(Outcome.DEFERRED);
            var records = new ByteArrayOutputStream();
            baseline.writeTo(records);
            assertThat(records.toString(UTF_8).lines()).hasSize(100);
        }
        FeedRequest current =
                lagging.from(graph.changes().poll(lagging.from(FeedStart.NOW)).next());
        Commit next = insert("main", "a");

        assertThat(cleanup(2).outcome()).isEqualTo(Outcome.COMPLETED);

        refused(ErrorCode.CHANGE_FEED_GAP, "new baseline", () -> graph.changes().poll(lagging));
        assertThat(graph.changes().poll(current).blocks()).singleElement().satisfies(block -> {
            assertThat(block.cause()).isEqualTo(next);
            assertThat(block.changes()).hasSize(1);
        });
    }

    @Test
    void aCleanupWaitsForALoadThatIsStillReading() {
        reopen(TINY_OVERLAYS);
        String blob = "{\"type\":\"Doc\",\"data\":{\"name\":\"a\",\"body\":\"base64:b25l\"}}\n";
        Runnable cleanup = () -> assertThat(cleanupWithoutWaiting()).isEqualTo(Outcome.DEFERRED);

        graph.load(
                WriteOptions.DEFAULT, LoadMode.APPEND, pausing(blob + docs("d", 5000, 1), cleanup, docs("e", 10, 1)));

        assertThat(cleanup(1).outcome()).isEqualTo(Outcome.COMPLETED);
        reopen(GraphOptions.defaults());
        assertThat(rows(TOTAL)).containsExactly("5011 5010.0");
        assertThat(text(graph.snapshot(), "a")).isEqualTo("one");
    }

    @Test
    void anOptimizeThatMissesRemovedCommitsIsDeferred() {
        insert("main", "a");
        graph = open(afterEachVersion(storage()), GraphOptions.defaults());
        interlude.set(() -> {
            List.of("b", "c").forEach(name -> insert("main", name));
            assertThat(cleanupWithoutWaiting()).isEqualTo(Outcome.DEFERRED);
        });

        OptimizeResult result = graph.maintenance().optimize(WriteOptions.DEFAULT);

        assertThat(result.datasets())
                .singleElement()
                .matches(table -> table.outcome() == OptimizeResult.Outcome.DEFERRED);
        assertThat(rows(NAMES)).containsExactly("a", "b", "c");
    }

    @Test
    void optimizeAndCleanupLeaveAboutAsMuchAsAFreshLoad(@TempDir Path elsewhere) throws IOException {
        for (int n = 0; n < 3; n++) {
            String blob = ",\"body\":\"base64:%s\"}}".formatted("b25l".repeat(20));
            load(LoadMode.OVERWRITE, docs("d", 20_000, n).replace("}}", blob));
        }
        for (int n = 3; n < 13; n++) {
            load(LoadMode.MERGE, docs("d", 10_000, n));
        }
        mutate("delete Doc where n = 2");
        long before = bytesIn("");

        graph.maintenance().optimize(WriteOptions.DEFAULT);
        cleanup(1);

        var records = new ByteArrayOutputStream();
        graph.snapshot().export(List.of(), records);
        try (Graph fresh = Graph.create(elsewhere, SCHEMA, GraphOptions.defaults())) {
            fresh.load(WriteOptions.DEFAULT, LoadMode.OVERWRITE, new ByteArrayInputStream(records.toByteArray()));
        }
        long least = ObjectStore.local(elsewhere).inventory("").stream()
                .mapToLong(ObjectStore.Item::bytes)
                .sum();
        assertThat(before).isGreaterThan(4 * least);
        assertThat(bytesIn("")).isLessThan(least + least / 20);
    }

    /** Both sides change the table, so that a merge has to write a version of its own. */
    private void diverge() {
        fork("main", "work");
        overwrite(200, 1);
        graph.load(
                on("work"),
                LoadMode.APPEND,
                new ByteArrayInputStream(docs("w", 200, 2).getBytes(UTF_8)));
        graph.putBlob(
                on("work"),
                body("w0"),
                new ByteArrayInputStream("from work".getBytes(UTF_8)),
                null,
                BlobCondition.ALWAYS);
    }

    private MergeResult merge(String source, String target) {
        return graph.branches().merge(on(target), source, MergeOptions.DEFAULT);
    }
}
