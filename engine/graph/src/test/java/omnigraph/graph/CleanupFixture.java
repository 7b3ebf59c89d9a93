package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.reclaim.CleanupOptions;
import omnigraph.graph.reclaim.CleanupResult;
import omnigraph.graph.reclaim.CleanupResult.Outcome;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Storage;
import omnigraph.storage.lance.TableStore;
import omnigraph.storage.log.ShortSegments;
import omnigraph.storage.store.ObjectStore;

/** Documents with Blobs, and cleanups that do not wait. */
abstract class CleanupFixture extends GraphFixture {
    static final String SCHEMA = "node Doc { name: String @key  n: I32?  body: Blob? }";
    static final String NAMES = "match { $d: Doc } return { $d.name }";
    static final String TOTAL = "match { $d: Doc } return { count($d) as docs, sum($d.n) as total }";

    /** Runs once, where a watched store next plays it. */
    final AtomicReference<Runnable> interlude = new AtomicReference<>();

    static CleanupOptions keeping(long commits) {
        return CleanupOptions.keeping(commits).withGrace(Duration.ZERO).confirmed();
    }

    CleanupResult cleanup(long keep) {
        return graph.maintenance().cleanup(keeping(keep));
    }

    Outcome cleanupWithoutWaiting() {
        return graph.maintenance()
                .cleanup(keeping(1).withMaxWait(Duration.ZERO))
                .outcome();
    }

    /** With segments so short that a cleanup has some to free. */
    Storage storage() {
        return storage(ObjectStore.local(root));
    }

    Storage storage(ObjectStore objects) {
        return new Storage(
                root.toString(), ShortSegments.open(root), objects, TableStore.local(root), root.resolve("scratch"));
    }

    static WriteOptions on(String branch) {
        return WriteOptions.DEFAULT.withBranch(branch);
    }

    void fork(String from, String name) {
        graph.branches().create(on(from), name).await();
    }

    Commit insert(String branch, String name) {
        return graph.mutate(on(branch), request("insert Doc { name: \"%s\" }".formatted(name)))
                .commit();
    }

    /** Replaces every document by those named {@code d0} and up. */
    Commit overwrite(int docs, int n) {
        return load(LoadMode.OVERWRITE, docs("d", docs, n)).commit();
    }

    static String docs(String prefix, int docs, int n) {
        return IntStream.range(0, docs)
                .mapToObj(i -> "{\"type\":\"Doc\",\"data\":{\"name\":\"%s%d\",\"n\":%d}}\n".formatted(prefix, i, n))
                .collect(joining());
    }

    static BlobSelector body(String name) {
        return BlobSelector.node("Doc", name, "body");
    }

    static Commit put(Graph graph, String name, InputStream content) {
        return graph.putBlob(WriteOptions.DEFAULT, body(name), content, null, BlobCondition.ALWAYS)
                .commit();
    }

    Commit put(String name, String text) {
        return put(graph, name, new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    static String text(Snapshot snapshot, String name) {
        try (InputStream content = snapshot.openBlob(body(name)).orElseThrow().stream()) {
            return new String(content.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Snapshot at(Commit commit) {
        return graph.snapshot(ReadTarget.commit(commit.id()));
    }

    List<Commit> readable(List<Commit> commits) {
        return commits.stream().filter(this::isReadable).toList();
    }

    private boolean isReadable(Commit commit) {
        try {
            rows(at(commit), NAMES);
            return true;
        } catch (GraphException failure) {
            assertThat(failure.code()).isEqualTo(ErrorCode.NOT_RETAINED);
            return false;
        }
    }

    long bytesIn(String folder) {
        return ObjectStore.local(root).inventory(folder).stream()
                .mapToLong(ObjectStore.Item::bytes)
                .sum();
    }

    /** Reads its two parts in turn, and runs the action between them. */
    static InputStream pausing(String first, Runnable action, String second) {
        return new SequenceInputStream(
                new ByteArrayInputStream(first.getBytes(UTF_8)), new ByteArrayInputStream(second.getBytes(UTF_8)) {
                    private boolean paused;

                    @Override
                    public synchronized int read(byte[] target, int from, int length) {
                        if (!paused) {
                            paused = true;
                            action.run();
                        }
                        return super.read(target, from, length);
                    }
                });
    }

    /** As if the process were stopped: it never hears of a cleanup in time to post a notice. */
    static Storage unheard(Storage storage) {
        ObjectStore objects = Watched.before(ObjectStore.class, storage.objects(), (_, _) -> {
            if (Thread.currentThread().getName().contains("leases")) {
                throw new GraphException(ErrorCode.STORAGE_FAILED, "stopped");
            }
        });
        return new Storage(storage.location(), storage.log(), objects, storage.tables(), storage.scratch());
    }

    Storage afterEachVersion(Storage storage) {
        TableStore tables = Watched.after(TableStore.class, storage.tables(), (method, _) -> {
            if (method.equals("commit")) {
                playInterlude();
            }
        });
        return new Storage(storage.location(), storage.log(), storage.objects(), tables, storage.scratch());
    }

    ObjectStore before(String call, ObjectStore objects) {
        return Watched.before(ObjectStore.class, objects, (method, _) -> {
            if (method.equals(call)) {
                playInterlude();
            }
        });
    }

    void playInterlude() {
        Runnable once = interlude.getAndSet(null);
        if (once != null) {
            once.run();
        }
    }
}
