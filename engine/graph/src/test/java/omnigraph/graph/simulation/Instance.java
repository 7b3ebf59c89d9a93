package omnigraph.graph.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.PinnedVersions;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.disk.Disk;
import omnigraph.graph.disk.Mount;
import omnigraph.graph.write.WriteMode;
import omnigraph.storage.Storage;
import omnigraph.storage.lance.TableStore;
import omnigraph.storage.log.ShortSegments;
import omnigraph.storage.store.ObjectStore;
import org.apache.arrow.memory.RootAllocator;
import org.lance.Dataset;
import org.lance.ReadOptions;

/** One simulated process with the graph open. Its limits are so low that upkeep and new segments are frequent. */
final class Instance implements AutoCloseable {
    private static final int OVERLAY_BYTES = 2 << 10;
    private static final int CHECKPOINT_BYTES = 4 << 10;

    final Mount mount;
    final WriteMode mode;

    private final Disk disk;
    private final Path root;
    private final GraphOptions options;
    private final Transcript transcript;
    private Graph graph;
    private int failuresBeforeThisRound;
    private int failuresBeforeLastRound;

    Instance(Disk disk, WriteMode mode, Transcript transcript) {
        this.transcript = transcript;
        this.disk = disk;
        this.mount = disk.mount();
        this.mode = mode;
        this.root = mount.top().resolve("graphs/simulated.omni");
        this.options = options(mode);
    }

    static GraphOptions options(WriteMode mode) {
        return GraphOptions.defaults().withWriteMode(mode).withUpkeep(OVERLAY_BYTES, CHECKPOINT_BYTES);
    }

    /** Opens the graph instead, if an earlier attempt made it after all. */
    Instance create() {
        try {
            graph = Graph.create(storage(), SchemaCompiler.compile(Model.schema(0)), options);
            return this;
        } catch (GraphException failure) {
            if (failure.code() != ErrorCode.ALREADY_EXISTS) {
                throw failure;
            }
            return open();
        }
    }

    Instance open() {
        assertThat(Graph.exists(root)).as("the graph exists").isTrue();
        graph = Graph.open(storage(), options);
        return this;
    }

    Graph graph() {
        return graph;
    }

    boolean isUp() {
        return graph != null && !mount.isDead();
    }

    void nextRound() {
        failuresBeforeLastRound = failuresBeforeThisRound;
        failuresBeforeThisRound = mount.failures();
    }

    /** The last round counts too, since a call can share a read that upkeep began then. */
    boolean failedLately() {
        return mount.isDead() || mount.failures() > failuresBeforeLastRound;
    }

    /** The engine never reads a manifest, so only plain Lance can tell whether one was lost. */
    void openTablesWithLance() {
        graph.branches().list().forEach(branch -> openTablesWithLance(branch.name()));
    }

    private void openTablesWithLance(String branch) {
        PinnedVersions.of(graph.snapshot(ReadTarget.branch(branch))).forEach((type, version) -> {
            Path table = root.resolve("tables/" + type);
            Path manifest = table.resolve("_versions/d" + Long.toUnsignedString(version.version()) + ".manifest");
            // Lance may abort the process if it is given a torn file.
            assertThat(disk.isDamaged(manifest)).as("%s is torn", manifest).isFalse();
            ReadOptions pinned =
                    new ReadOptions.Builder().setVersion(version.version()).build();
            try (RootAllocator allocator = new RootAllocator();
                    Dataset dataset = Dataset.open(allocator, table.toString(), pinned)) {
                assertThat(dataset.countRows())
                        .isEqualTo(version.fragments().stream()
                                .mapToLong(fragment -> fragment.file().rows() - fragment.deletedRows())
                                .sum());
            }
        });
    }

    /** Waits for the graph's threads, which after a crash can only fail, and ends the process. */
    @Override
    public void close() {
        if (graph != null) {
            graph.close();
            graph = null;
        }
        mount.crash();
    }

    private Storage storage() {
        return new Storage(
                root.toString(),
                transcript.recording(ShortSegments.open(root)),
                ObjectStore.local(root),
                TableStore.local(root),
                root.resolve("scratch"));
    }
}
