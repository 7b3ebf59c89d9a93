package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.exec.QueryControl;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.maintain.IndexBuild;
import omnigraph.graph.maintain.IndexInfo;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The life of search indexes in the store. */
@Timeout(60)
class StoredIndexTest extends GraphFixture {
    private static final String SEARCH = "match { $n: Note search($n.body, \"word7\") } return { $n.slug }";

    @BeforeEach
    void createGraph() {
        create("node Note { slug: String @key  body: String @index  aside: String }", TINY_OVERLAYS);
    }

    @Test
    void aLoadIsIndexedInTheBackgroundAndOnlyWhereDeclared() throws InterruptedException {
        loadNotes();

        while (declared().storedFiles() == 0) {
            Thread.sleep(20);
        }
        reopen(TINY_OVERLAYS);

        assertThat(build(Set.of())).isEqualTo(new IndexBuild(List.of(declared()), 0));
        assertThat(declared().bytes()).isEqualTo(onlyIndex().toFile().length());
    }

    @Test
    void anotherProcessAndAnotherBranchUseWhatASearchStored() throws IOException {
        loadUnindexed();
        assertThat(rows(SEARCH)).containsExactly("n7");
        Object stored = Files.readAttributes(onlyIndex(), "unix:ino").get("ino");

        graph.branches().create(WriteOptions.DEFAULT, "side").await();
        reopen(TINY_OVERLAYS.withCacheBytes(1));

        assertThat(rows(graph.snapshot(ReadTarget.branch("side")), SEARCH)).containsExactly("n7");
        assertThat(Files.readAttributes(onlyIndex(), "unix:ino")).containsEntry("ino", stored);
    }

    @Test
    void aDamagedIndexCostsOnlyTime() throws IOException {
        loadUnindexed();
        assertThat(build(Set.of()).built()).isEqualTo(1);

        damage();
        assertThat(rows(SEARCH)).containsExactly("n7");
        assertThat(graph.maintenance().repair(null, false).damagedIndexes()).isZero();

        damage();
        assertThat(graph.maintenance().repair(null, false).damagedIndexes()).isEqualTo(1);
        assertThat(graph.maintenance().repair(null, true).damage()).isEmpty();
        assertThat(build(Set.of()).built()).isZero();

        damage();
        assertThat(build(Set.of()).built()).isEqualTo(1);
    }

    @Test
    void rebuildCoversItsKindAndWhatSearchesLeftAndMakesNoCommit() {
        loadUnindexed();
        var head = graph.snapshot().commit();
        assertThat(rows(SEARCH.replace("body", "aside"))).containsExactly("n7");

        assertThat(build(Set.of()).indexes()).extracting(IndexInfo::property).containsExactly("body", "aside");
        assertThat(build(Set.of(IndexInfo.Kind.VECTOR)).built()).isZero();
        assertThat(build(Set.of(IndexInfo.Kind.FULL_TEXT)).built()).isEqualTo(2);
        assertThat(graph.snapshot().commit()).isEqualTo(head);
    }

    @Test
    void optimizeIndexesItsNewFilesAndCleanupTakesTheOldIndexes() {
        loadUnindexed();
        var _ = build(Set.of());
        Path old = onlyIndex();
        mutate("delete Note where slug = \"n1\"");

        graph.maintenance().optimize(WriteOptions.DEFAULT);
        assertThat(declared().storedFiles()).isEqualTo(1);
        graph.maintenance().cleanup(CleanupFixture.keeping(1));

        assertThat(onlyIndex()).isNotEqualTo(old);
        assertThat(rows(SEARCH)).containsExactly("n7");
    }

    @Test
    void aFoldIndexesItsFileBeforeAnyoneReadsIt() {
        reopen(GraphOptions.defaults());
        loadNotes();
        assertThat(declared().files()).isZero();

        graph.fold();

        assertThat(declared().storedFiles()).isEqualTo(1);
    }

    @Test
    void aSearchWaitsForAnotherBuilderButNotPastItsTimeoutNorForADeadOne() throws IOException {
        loadUnindexed();
        var _ = build(Set.of());
        Path index = onlyIndex();
        Path claim = index.resolveSibling(index.getFileName() + ".claim");
        byte[] built = Files.readAllBytes(index);
        Files.delete(index);
        Files.write(claim, claimAt(System.currentTimeMillis()));
        reopen(TINY_OVERLAYS);

        var impatient = new QueryControl(Blocking.ALLOWED, Duration.ofMillis(300), 1 << 20);
        assertThatExceptionOfType(GraphException.class)
                .isThrownBy(
                        () -> graph.snapshot().query(request(SEARCH), impatient).toList())
                .matches(failure -> failure.code() == ErrorCode.TIMED_OUT);
        var waiting = CompletableFuture.supplyAsync(() -> build(Set.of()));
        Files.write(index, built);
        Files.delete(claim);
        assertThat(waiting.join().built()).isZero();

        Files.delete(index);
        Files.write(claim, claimAt(System.currentTimeMillis() - 60_000));
        assertThat(build(Set.of()).built()).isEqualTo(1);
        assertThat(onlyIndex()).isEqualTo(index);
    }

    private static byte[] claimAt(long millis) {
        return ByteBuffer.allocate(16).putLong(millis).array();
    }

    private void loadNotes() {
        load(
                LoadMode.APPEND,
                IntStream.range(0, 1000)
                        .mapToObj(i -> "{'type':'Note','data':{'slug':'n%d','body':'%s','aside':'%2$s'}}\n"
                                .formatted(i, "word" + i + " filler".repeat(30)))
                        .collect(Collectors.joining()));
    }

    /** By a process that does not stay to build. */
    private void loadUnindexed() {
        loadNotes();
        reopen(TINY_OVERLAYS);
    }

    private void damage() throws IOException {
        byte[] bytes = Files.readAllBytes(onlyIndex());
        bytes[bytes.length / 2] ^= 1;
        Files.write(onlyIndex(), bytes);
        reopen(TINY_OVERLAYS);
    }

    private IndexBuild build(Set<IndexInfo.Kind> rebuilt) {
        return graph.maintenance().buildIndexes(null, "main", rebuilt);
    }

    private IndexInfo declared() {
        return graph.snapshot().datasets().getFirst().indexes().getFirst();
    }

    private Path onlyIndex() {
        assertThat(filesIn("indexes")).hasSize(1);
        return root.resolve("indexes").resolve(filesIn("indexes").iterator().next());
    }
}
