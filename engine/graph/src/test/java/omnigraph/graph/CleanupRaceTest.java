package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.reclaim.CleanupResult.Outcome;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Storage;
import omnigraph.storage.log.CommitLog;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Cleanups that do not wait, at the worst moments for the other handles. */
class CleanupRaceTest extends CleanupFixture {
    @BeforeEach
    void someDocs() {
        Graph.create(storage(), SchemaCompiler.compile(SCHEMA), GraphOptions.defaults())
                .close();
        graph = open(storage(), GraphOptions.defaults());
        overwrite(100, 1);
        graph.fold();
    }

    @ParameterizedTest
    @EnumSource(names = {"QUEUED", "OPTIMISTIC"})
    void aWriterThatStallsWhileItsSlotIsFreedCommitsAfterTheOthersAndKeepsItsBlob(WriteMode mode) {
        Storage storage = storage();
        GatedLog log = new GatedLog(storage.log());
        Graph stalled = open(storage.withLog(log), GraphOptions.defaults().withWriteMode(mode));
        var write =
                stalled.submit(WriteOptions.DEFAULT, request("insert Doc { name: \"late\", body: \"base64:b25l\" }"));
        log.arrived.acquireUninterruptibly();

        Commit last = moveOnAndCleanUp();
        assertThat(filesIn("blobs")).isEmpty();
        log.open();

        assertThat(write.await().commit().parent()).isEqualTo(last.id());
        reopen(GraphOptions.defaults());
        assertThat(text(graph.snapshot(), "late")).isEqualTo("one");
        assertThat(rows(TOTAL)).containsExactly("161 200.0");
    }

    @Test
    void aHandleThatSleptThroughCleanupsGoesOnFromTheNewestCheckpoint() {
        Graph reader = open(storage(), GraphOptions.defaults());
        Graph writer = open(storage(), GraphOptions.defaults());
        Graph historian = open(storage(), GraphOptions.defaults());
        String old = historian.snapshot().commit().id();

        moveOnAndCleanUp();
        moveOnAndCleanUp();

        assertThat(rows(reader.snapshot(), TOTAL)).containsExactly("160 200.0");
        refused(ErrorCode.NOT_RETAINED, "not retained", () -> historian.snapshot(ReadTarget.commit(old)));
        mutate(writer, "insert Doc { name: \"woken\", n: 1, body: \"base64:b25l\" }");
        assertThat(rows(TOTAL)).containsExactly("161 201.0");
    }

    @Test
    void openingSurvivesACleanupAfterAnyOfItsSteps() {
        for (int step = 0; ; step++) {
            AtomicInteger left = new AtomicInteger(step);
            ObjectStore objects = Watched.after(ObjectStore.class, ObjectStore.local(root), (_, _) -> {
                if (left.getAndDecrement() == 0) {
                    insert("main", "d0");
                    mutate("update Doc set { n: 1 } where name = \"d0\"");
                    cleanup(1);
                }
            });
            try (Graph opened = Graph.open(storage(objects), GraphOptions.defaults())) {
                boolean struck = left.getAndSet(-1) < 0;
                assertThat(rows(opened.snapshot(), TOTAL)).containsExactly("100 100.0");
                if (!struck) {
                    assertThat(step).isGreaterThan(2);
                    return;
                }
            }
        }
    }

    @Test
    void aWriteThatOutlivesItsLeaseFailsAndPublishesNothing() {
        Storage storage = storage();
        GatedLog log = new GatedLog(storage.log());
        Graph stalled = open(unheard(storage.withLog(log)), GraphOptions.defaults());
        var upload = CompletableFuture.runAsync(() -> put(stalled, "d0", new ByteArrayInputStream(new byte[10])));
        log.arrived.acquireUninterruptibly();

        cleanup(1);
        log.open();

        assertThat(upload.handle((_, failure) -> failure.getCause()).join())
                .hasMessageContaining("outlasted the grace period");
        assertThat(graph.snapshot().openBlob(body("d0"))).isEmpty();
    }

    @Test
    void aFoldThatOutlivesItsLeaseIsRefused() {
        mutate("insert Doc { name: \"extra\", n: 1 }");
        Graph stalled = open(unheard(afterEachVersion(storage())), GraphOptions.defaults());
        interlude.set(() -> cleanup(1));

        refused(ErrorCode.UNAVAILABLE, "outlasted the grace period", stalled::fold);

        stalled.fold();
        reopen(GraphOptions.defaults());
        assertThat(rows(TOTAL)).containsExactly("101 101.0");
    }

    @Test
    void aCheckpointFromBeforeACleanupBringsNothingBack() {
        Commit old = graph.snapshot().commit();
        overwrite(100, 2);
        ObjectStore objects = Watched.after(ObjectStore.class, ObjectStore.local(root), (method, _) -> {
            if (method.equals("putIfAbsent")) {
                playInterlude();
            }
        });
        Graph stalled = open(unheard(storage(objects)), GraphOptions.defaults());
        interlude.set(() -> cleanup(1));

        stalled.fold();

        refused(ErrorCode.NOT_RETAINED, "not retained", () -> stalled.commits().get(old.id()));
        reopen(GraphOptions.defaults());
        assertThat(readable(List.of(old))).isEmpty();
        assertThat(rows(TOTAL)).containsExactly("100 200.0");
    }

    @Test
    void aLoadIsPreparedAgainIfTheCommitsThatItMustCatchUpWithAreRemoved() {
        graph = open(afterEachVersion(storage()), TINY_OVERLAYS.withUpkeep(4096, 1 << 20));
        interlude.set(() -> {
            List.of("a", "b").forEach(name -> insert("main", name));
            assertThat(cleanupWithoutWaiting()).isEqualTo(Outcome.DEFERRED);
        });

        load(LoadMode.APPEND, docs("more", 100, 1));
        cleanup(1);

        reopen(GraphOptions.defaults());
        assertThat(rows(TOTAL)).containsExactly("202 200.0");
    }

    @Test
    void whatIsPublishedDuringTheGracePeriodKeepsTheOldFilesThatItNames() {
        Storage storage = storage();
        GatedLog log = new GatedLog(storage.log());
        Graph slow = open(unheard(storage.withLog(log)), GraphOptions.defaults());
        var upload = CompletableFuture.runAsync(() -> put(slow, "d0", pausing("o", () -> {}, "ne")));
        log.arrived.acquireUninterruptibly();
        // A cleanup lists only the lease notices, and does so at the end of its grace period.
        Graph cleaner = open(storage(before("list", ObjectStore.local(root))), GraphOptions.defaults());
        interlude.set(() -> {
            log.open();
            upload.join();
        });

        cleaner.maintenance().cleanup(keeping(1));

        assertThat(text(graph.snapshot(), "d0")).isEqualTo("one");
    }

    @Test
    void aBranchThatStartsWhileTheCleanupPlansKeepsItsCommit() {
        Commit old = graph.snapshot().commit();
        overwrite(100, 2);
        Graph cleaner = open(storage(before("create", ObjectStore.local(root))), GraphOptions.defaults());
        interlude.set(() -> {
            graph.branches().createAt(WriteOptions.DEFAULT, "past", old.id()).await();
            insert("main", "meanwhile");
            graph.fold();
        });

        cleaner.maintenance().cleanup(keeping(1));

        reopen(GraphOptions.defaults());
        assertThat(rows(graph.snapshot(ReadTarget.branch("past")), TOTAL)).containsExactly("100 100.0");
        assertThat(rows(TOTAL)).containsExactly("101 200.0");
    }

    @ParameterizedTest
    @EnumSource
    void aCleanupLosesNothingWhateverHappensAtAnyOfItsSteps(Mishap mishap) {
        for (int step = 0; ; step++) {
            Commit head = put("d0", "body " + step);
            AtomicInteger left = new AtomicInteger(-1);
            Watched.Watcher watcher = (method, _) -> {
                boolean counts = List.of("create", "putIfAbsent", "list", "sweep", "holdingOffRivals", "truncate")
                        .contains(method);
                if (counts && left.getAndDecrement() == 0) {
                    switch (mishap) {
                        case CRASH -> throw new GraphException(ErrorCode.CANCELLED, "crashed");
                        case RIVAL -> cleanup(1);
                    }
                }
            };
            Storage storage = storage(Watched.before(ObjectStore.class, ObjectStore.local(root), watcher));
            try (Graph cleaner = Graph.open(
                    storage.withLog(Watched.before(CommitLog.class, storage.log(), watcher)),
                    GraphOptions.defaults())) {
                left.set(step);
                assertThat(cleaner.maintenance().cleanup(keeping(1)).outcome()).isEqualTo(Outcome.COMPLETED);
            } catch (GraphException failure) {
                assertThat(failure).hasMessage("crashed");
            }
            try (Graph witness = Graph.open(root, GraphOptions.defaults())) {
                assertThat(witness.snapshot().commit()).isEqualTo(head);
                assertThat(rows(witness.snapshot(), TOTAL)).containsExactly("100 100.0");
                assertThat(text(witness.snapshot(), "d0")).isEqualTo("body " + step);
            }
            if (left.get() >= 0) {
                assertThat(step).isGreaterThan(10);
                assertThat(filesIn("blobs")).hasSize(1);
                return;
            }
        }
    }

    enum Mishap {
        CRASH,
        RIVAL
    }

    @Test
    void twoCleanupsBesideSteadyWritersLoseNoCommit() {
        AtomicBoolean done = new AtomicBoolean();
        List<CompletableFuture<Integer>> writers = new ArrayList<>();
        Graph busy = open(storage(), GraphOptions.defaults());
        for (int i = 0; i < 2; i++) {
            String prefix = "w" + i + "-";
            writers.add(CompletableFuture.supplyAsync(
                    () -> {
                        int count = 0;
                        while (!done.get()) {
                            mutate(busy, "insert Doc { name: \"%s%d\" }".formatted(prefix, count++));
                        }
                        return count;
                    },
                    Thread.ofPlatform()::start));
        }
        Graph rival = open(storage(), GraphOptions.defaults());

        try {
            for (int round = 0; round < 4; round++) {
                var other = CompletableFuture.runAsync(
                        () -> rival.maintenance().cleanup(keeping(3)), Thread.ofPlatform()::start);
                cleanup(1);
                other.join();
            }
        } finally {
            done.set(true);
        }

        int written = writers.stream().mapToInt(CompletableFuture::join).sum();
        reopen(GraphOptions.defaults());
        assertThat(rows(TOTAL)).containsExactly((100 + written) + " 100.0");
    }

    /** Enough commits to fill several segments, which the cleanup then frees. Gives the last. */
    private Commit moveOnAndCleanUp() {
        var segments = filesIn("__manifest").stream()
                .filter(name -> name.endsWith(".log"))
                .toList();
        Commit last = overwrite(100, 2);
        for (int i = 0; i < 60; i++) {
            last = insert("main", "n" + i);
        }
        cleanup(1);
        assertThat(filesIn("__manifest")).doesNotContainAnyElementsOf(segments);
        return last;
    }
}
