package omnigraph.async.blob;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import omnigraph.admission.Limit;
import omnigraph.async.Chunks;
import omnigraph.async.Engine;
import omnigraph.async.HostedGraph;
import omnigraph.async.LongRun;
import omnigraph.async.Receipts;
import omnigraph.async.Sender;
import omnigraph.async.Tasks;
import omnigraph.async.wire.Commit;
import omnigraph.async.wire.Target;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.Values;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.Snapshot;
import omnigraph.graph.blob.BlobCell;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.reclaim.Lease;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import omnigraph.storage.blob.BlobUpload;
import org.jspecify.annotations.Nullable;

/** Reads and writes the Blob cells of a graph that this process has open. */
public final class BlobOperations {
    private final HostedGraph host;
    private final Engine engine;

    public BlobOperations(HostedGraph host) {
        this.host = host;
        this.engine = host.engine();
    }

    /** The body of an upload. {@code declaredLength} is negative if it is unknown. */
    public record Content(
            Multi<ByteBuffer> bytes,
            long declaredLength,
            @Nullable String mediaType) {}

    /** NOT_FOUND for a null cell. */
    public Uni<OpenBlob> open(@Nullable String actor, Target target, BlobSelector selector) {
        return host.read(actor, target, (snapshot, blocking) -> open(actor, snapshot, selector, blocking));
    }

    /**
     * The same at a commit that the caller knows to have been the branch's head. It is read under that branch's rules,
     * as it was then, whichever branch wrote it.
     */
    public Uni<OpenBlob> openFormerHead(@Nullable String actor, String branch, String commitId, BlobSelector selector) {
        return host.inlineOrOnPool(actor, blocking -> {
            host.check(Access.of(actor, Action.READ, branch), blocking);
            return open(actor, host.graph().snapshot(ReadTarget.commit(commitId), blocking), selector, blocking);
        });
    }

    private OpenBlob open(@Nullable String actor, Snapshot snapshot, BlobSelector selector, Blocking blocking) {
        BlobCell cell = snapshot.blob(selector, blocking);
        BlobValue value = cell.value();
        if (value == null) {
            throw new GraphException(
                    ErrorCode.NOT_FOUND,
                    "the %s of %s %s is null"
                            .formatted(selector.property(), selector.type(), Values.describe(selector.id())));
        }
        return new OpenBlob(host, actor, snapshot.commit().id(), value, cell.etag());
    }

    /** Whatever can refuse the upload without its bytes does so before they are subscribed to. */
    public Uni<BlobChange> put(Sender sender, BlobRequest request, Content content) {
        return authorize(sender, request).chain(() -> {
            engine.limits().check(Limit.BLOB_MAX_BYTES, content.declaredLength());
            long memory = Chunks.memoryToDrain(content.declaredLength());
            return Tasks.admitted(
                    engine.admission().uploads(), sender.actor(), memory, () -> upload(sender, request, content));
        });
    }

    public Uni<BlobChange> clear(Sender sender, BlobRequest request) {
        return authorize(sender, request)
                .chain(() -> Tasks.admitted(
                        engine.admission().writes(),
                        sender.actor(),
                        0,
                        () -> commit(sender, request, null, Lease.NONE, () -> {})));
    }

    private Uni<Void> authorize(Sender sender, BlobRequest request) {
        return host.authorize(Access.of(sender.actor(), Action.CHANGE, request.branch()));
    }

    private Uni<BlobChange> upload(Sender sender, BlobRequest request, Content content) {
        Executor io = engine.io().shareOf(sender.actor());
        BlobUpload upload = host.graph().hosting().blobs().newUpload();
        return onPool(
                        io,
                        () -> host.graph()
                                .hosting()
                                .checkWritable(
                                        sender.on(request.branch()),
                                        request.selector(),
                                        content.mediaType(),
                                        request.condition()))
                .chain(() -> {
                    var sink = new UploadSink(upload, content.mediaType(), engine.limits());
                    Lease lease = host.graph().hosting().lease();
                    return Chunks.drain(content.bytes(), io, sink)
                            .chain(value ->
                                    commitUpload(sender, request, value, lease, () -> io.execute(upload::discard)))
                            .eventually(lease::close);
                });
    }

    /** An attempt that a deployment overtakes gives up the bytes too, so only the last one's word counts. */
    private Uni<BlobChange> commitUpload(
            Sender sender, BlobRequest request, BlobValue.Managed value, Lease lease, Runnable discard) {
        var unwanted = new AtomicReference<>(new CompletableFuture<Boolean>());
        return new LongRun(host)
                .run(now -> {
                    var blobs = new BlobOperations(now);
                    return blobs.authorize(sender, request).chain(() -> {
                        var verdict = new CompletableFuture<Boolean>();
                        unwanted.set(verdict);
                        return blobs.commit(sender, request, value, lease, () -> verdict.complete(true));
                    });
                })
                .eventually(() -> {
                    var _ = Objects.requireNonNull(unwanted.get()).thenRun(discard);
                });
    }

    private Uni<BlobChange> commit(
            Sender sender, BlobRequest request, BlobValue.@Nullable Managed value, Lease lease, Runnable discard) {
        var options = sender.on(request.branch());
        return Receipts.of(host.graph()
                        .hosting()
                        .setBlob(options, request.selector(), value, request.condition(), lease, discard))
                .map(receipt -> new BlobChange(
                        request.selector(),
                        request.branch(),
                        value == null ? null : value.length(),
                        receipt.etag(),
                        sender.actor(),
                        Commit.of(receipt.commit())));
    }

    private static Uni<?> onPool(Executor pool, Runnable task) {
        return Tasks.run(pool, Executors.callable(task));
    }
}
