package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static omnigraph.graph.CleanupFixture.keeping;
import static omnigraph.graph.merge.MergeOptions.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.merge.MergeOptions.Effect;
import omnigraph.graph.merge.MergeResult;
import omnigraph.graph.state.Commit;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a merge writes, and what happens beside it. */
@Timeout(120)
class MergeRaceTest extends MergeRaceFixture {
    /** A hundred people are a large write, and a few are not. */
    private static final GraphOptions OPTIONS = GraphOptions.defaults().withUpkeep(16 << 10, 1 << 20);

    private static final BlobSelector PHOTO = BlobSelector.node("Person", "ann", "photo");

    private Graph merger;

    @BeforeEach
    void start() {
        start(OPTIONS);
        migrate("main", SCHEMA.replace("city: String?", "city: String?  photo: Blob?"));
        merge("main", "work");
        merger = merger(OPTIONS);
    }

    @Test
    void aBulkLoadAndItsBlobsAreAdoptedWithoutACopy() throws IOException {
        putPhoto("work", "smile");
        loadPeople("work", "p", 5_000, 1);
        set("main", "bob", "age: 41");
        Set<String> before = dataFiles();

        mergeWork();

        assertThat(dataFiles()).isEqualTo(before);
        assertThat(people("main")).hasSize(5_003).contains("bob 41");
        assertThat(photo()).isEqualTo("smile");
    }

    @Test
    void aFewRowsOfALargeTableAreLoggedHoweverItWasCompacted() {
        loadPeople("main", "p", 5_000, 1);
        graph.branches().delete(on("work")).await();
        fork("main", "work");
        set("work", "p7", "age: 2");
        set("main", "p8", "age: 3");
        List.of("main", "work").forEach(branch -> graph.maintenance().optimize(on(branch)));

        mergeWork();

        assertThat(versions).isEmpty();
        assertThat(head("main").head().overlayBytes()).isBetween(1L, 1024L);
        assertThat(people("main")).contains("p7 2", "p8 3");
    }

    @Test
    void smallCommitsAndFoldsDoNotMakeALargeMergeStartOver() {
        divergeInBulk();
        whenPrepared.add(() -> {
            set("main", "ann", "age: 31");
            graph.fold();
        });
        whenPublishing.add(() -> write("main", "delete Person where name = 'bob'"));

        mergeWork();

        assertThat(versions).containsExactly(true);
        assertThat(people("main")).hasSize(1_002).contains("ann 31").doesNotContain("bob 40");
    }

    @Test
    void aLaterCommitCanStillGetItRefusedAndItLeavesNoFile() {
        divergeInBulk();
        write("work", "insert Knows { from: 'ann', to: 'bob' }");
        whenPublishing.add(() -> write("main", "delete Person where name = 'bob'"));
        Set<String> before = dataFiles();

        assertThat(codeOf(this::mergeWork)).isEqualTo(ErrorCode.MERGE_CONFLICT);

        assertThat(versions).containsExactly(true);
        assertThat(dataFiles()).isEqualTo(before);
    }

    @Test
    void aDryRunLeavesNoFile() {
        divergeInBulk();
        Set<String> before = dataFiles();

        assertThat(mergeWork(DEFAULT.withEffect(Effect.DRY_RUN)).outcome()).isEqualTo(MergeResult.Outcome.MERGED);

        assertThat(dataFiles()).isEqualTo(before);
    }

    @Test
    void aRivalMergeOfTheSameSourceLeavesNothingToDo() {
        set("work", "ann", "age: 31");
        whenPublishing.add(() -> merge("work", "main"));

        assertThat(mergeWork().outcome()).isEqualTo(MergeResult.Outcome.ALREADY_UP_TO_DATE);
    }

    @Test
    void aSchemaChangeOnTheTargetIsCaughtUpWith() {
        set("work", "ann", "age: 31");
        whenPublishing.add(
                () -> migrate("main", head("main").catalog().source().replace("email:", "nick: String?  email:")));

        mergeWork();

        assertThat(rows("match { $p: Person { name: \"ann\" } } return { $p.nick, $p.age }"))
                .containsExactly("31");
    }

    @Test
    void aSourceThatMovesIsMergedAsItWasAndNotDeleted() {
        Commit merged = set("work", "ann", "age: 31");
        whenPublishing.add(() -> set("work", "bob", "age: 41"));

        MergeResult result = merger.branches().merge(on("main"), "work", DEFAULT.withEffect(Effect.DELETE_SOURCE));

        assertThat(result.commit().mergedParent()).isEqualTo(merged.id());
        assertThat(result.deleteFailure().code()).isEqualTo(ErrorCode.HEAD_MOVED);
        assertThat(people("work")).contains("bob 41");
    }

    @Test
    void aSourceThatACleanupRemovesIsReadAgainOrMissed() {
        divergeInBulk();
        whenPrepared.add(() -> {
            set("work", "ann", "age: 31");
            merger.maintenance().cleanup(keeping(1).withMaxWait(Duration.ZERO));
        });
        mergeWork();
        assertThat(people("main")).hasSize(1_003).contains("ann 31");

        loadPeople("work", "w", 500, 2);
        loadPeople("main", "m", 500, 2);
        whenPrepared.add(() -> {
            graph.branches().delete(on("work")).await();
            merger.maintenance().cleanup(keeping(1).withMaxWait(Duration.ZERO));
        });
        refused(ErrorCode.NOT_FOUND, "'work'", this::mergeWork);
    }

    @Test
    void aRevertKeepsTheBlobThatItBringsBackFromUnderACleanup() throws IOException {
        putPhoto("main", "smile");
        loadPeople("main", "p", 500, 1);
        Commit wiped = write("main", "delete Person where true");
        loadPeople("main", "q", 500, 1);
        graph.branches().delete(on("work")).await();
        AtomicReference<CompletableFuture<?>> cleanup = new AtomicReference<>();
        whenPrepared.add(() -> {
            cleanup.set(CompletableFuture.supplyAsync(
                    () -> merger.maintenance().cleanup(keeping(1)),
                    task -> Thread.ofPlatform().start(task)));
            while (graph.commits().branchOf(wiped.id()).isPresent()) {
                LockSupport.parkNanos(1_000_000);
            }
        });

        merger.commits().revert(on("main"), wiped.id(), DEFAULT);
        cleanup.get().join();

        reopen(OPTIONS);
        assertThat(people("main")).hasSize(1_003);
        assertThat(photo()).isEqualTo("smile");
        refused(ErrorCode.NOT_RETAINED, wiped.id(), () -> graph.commits().revert(on("main"), wiped.id(), DEFAULT));
    }

    @Test
    void aCrissCrossMergesAfterACleanup() {
        set("work", "ann", "age: 31");
        set("main", "bob", "age: 41");
        fork("main", "before");
        merge("work", "main");
        merge("before", "work");
        graph.branches().delete(on("before")).await();
        set("work", "cy", "age: 51");
        write("main", "insert Person { name: 'dee' }");
        Commit base = graph.branches().mergeBase("work", "main").base();

        graph.maintenance().cleanup(keeping(1));

        assertThat(graph.branches().mergeBase("work", "main").base()).isEqualTo(base);
        mergeWork();
        assertThat(people("main")).containsExactly("ann 31", "bob 41", "cy 51", "dee");
    }

    /** So that neither side's table can be adopted. */
    private void divergeInBulk() {
        loadPeople("work", "w", 500, 1);
        loadPeople("main", "m", 500, 1);
    }

    private MergeResult mergeWork() {
        return merger.branches().merge(on("main"), "work", DEFAULT);
    }

    private Commit putPhoto(String branch, String text) {
        return graph.putBlob(
                        on(branch), PHOTO, new ByteArrayInputStream(text.getBytes(UTF_8)), null, BlobCondition.ALWAYS)
                .commit();
    }

    private String photo() throws IOException {
        try (InputStream content = graph.snapshot().openBlob(PHOTO).orElseThrow().stream()) {
            return new String(content.readAllBytes(), UTF_8);
        }
    }

    /** Every stored row and Blob. */
    private Set<String> dataFiles() {
        return ObjectStore.local(root).inventory("").stream()
                .map(ObjectStore.Item::key)
                .filter(key -> key.endsWith(".lance") || key.startsWith("blobs/"))
                .collect(Collectors.toSet());
    }
}
