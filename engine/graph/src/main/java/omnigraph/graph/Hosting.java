package omnigraph.graph;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobReceipt;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.WouldBlockException;
import omnigraph.graph.load.LoadFormat;
import omnigraph.graph.reclaim.Lease;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.write.Submission;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Gate;
import omnigraph.storage.blob.BlobStore;
import org.jspecify.annotations.Nullable;

/** What a server needs of a graph beyond the embedded API, since it moves bodies in pieces and may not block. */
public final class Hosting {
    private final Assembly parts;
    private final Front front;

    Hosting(Assembly parts, Front front) {
        this.parts = parts;
        this.front = front;
    }

    /** Before a load is received: fails if the policy, the branch, the options or the format are sure to refuse it. */
    public void checkWritable(WriteOptions options, LoadFormat format) {
        front.writes.checkAhead(options, head -> format.checkAgainst(head.catalog()));
    }

    /** The same before a Blob is. */
    public void checkWritable(
            WriteOptions options, BlobSelector cell, @Nullable String mediaType, BlobCondition condition) {
        front.blobWrites.checkAhead(options, cell, mediaType, condition);
    }

    /** Fails if the handle was opened for a release that any process has replaced by now. */
    public void checkRelease(Blocking blocking) {
        String release = front.options.release();
        if (release != null) {
            parts.coordinator.recent(front.options.maxStaleness(), blocking).checkRelease(release, blocking);
        }
    }

    /** False unless this process has seen another release, or knows that it is behind the log. Never blocks. */
    public boolean mayBeReplaced() {
        String release = front.options.release();
        GraphState known = parts.coordinator.current();
        try {
            return release != null
                    && (parts.storage.log().isKnownStale(known.sequence())
                            || !release.equals(known.ledger().release(Blocking.FORBIDDEN)));
        } catch (WouldBlockException _) {
            return true;
        }
    }

    /**
     * For the reads of one request, which arrives now. On an object store they hold no thread of the pool while they wait
     * to hear of other processes' commits.
     */
    public Executor onceFresh(Executor pool) {
        return parts.coordinator.onceFresh(pool);
    }

    /** Completes once this handle has every commit that was acknowledged before the call. Never blocks. */
    public CompletableFuture<?> probe() {
        return parts.coordinator.whenProbed();
    }

    /** Whether a snapshot that is taken now might lack this commit, though it has been acknowledged. Never blocks. */
    public boolean mayLack(String commit) {
        if (front.options.maxStaleness().isZero()) {
            return false;
        }
        try {
            Commit known = parts.coordinator.current().ledger().commit(commit, Blocking.FORBIDDEN);
            // A commit keeps its id when it is published.
            return known == null || known.kind() == Commit.Kind.UNPUBLISHED;
        } catch (WouldBlockException _) {
            return true;
        }
    }

    /** Whether a load into this branch may have to wait for an embedding provider. A guess that never blocks. */
    public boolean mayEmbed(String branch) {
        return front.loads.mayEmbed(branch);
    }

    /** Never blocks. */
    public Activity activity() {
        return parts.activity();
    }

    /** For a cluster, whose ledger tells of deletions: while the graph is idle, it makes no request to look for its own. */
    public void restWhenIdle() {
        parts.storage.log().checkOnlyWhenUsed();
    }

    /** To upload and read the bytes of Blobs piece by piece. */
    public BlobStore blobs() {
        return parts.blobs;
    }

    /**
     * Points a cell at bytes that {@link #blobs()} has stored, or clears it. Never blocks.
     *
     * @param lease one that was taken before the first byte was stored
     * @param discard run, on any thread, if the write's turn shows that the bytes are not needed
     */
    public Submission<BlobReceipt> setBlob(
            WriteOptions options,
            BlobSelector cell,
            BlobValue.@Nullable Managed value,
            BlobCondition condition,
            Lease lease,
            Runnable discard) {
        return front.blobWrites.set(options, cell, value, condition, lease, discard);
    }

    /**
     * Keeps every cleanup from deleting what is read or staged from now on, until it is closed. Never blocks, so a writer
     * calls {@link #checkWritable} first, by which this handle learns of the cleanups that are over.
     */
    public Lease lease() {
        return parts.leases.take(parts.coordinator.current());
    }

    /** A folder on the graph's disk for temporary files, which may not exist yet. */
    public Path scratch() {
        return parts.storage.scratch();
    }

    /** For a door with a gate of its own. Only a merge can tell all that it needs, so it asks that gate too. */
    public Merges mergesBehind(Gate door) {
        return front.merges.behind(door);
    }
}
