package omnigraph.graph;

import java.time.Duration;
import java.util.function.Consumer;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.embed.Embedder;
import omnigraph.graph.embed.Embedders;
import omnigraph.graph.exec.QueryControl;
import omnigraph.graph.external.AllowedBases;
import omnigraph.graph.external.ExternalBlobs;
import omnigraph.graph.write.WriteLimits;
import omnigraph.graph.write.WriteMode;
import omnigraph.policy.Gate;
import org.jspecify.annotations.Nullable;

/** What is fixed when a graph is opened. Immutable: each {@code with} method returns a copy. */
public final class GraphOptions implements Cloneable {
    private static final int MAX_QUEUE_CAPACITY = 65_536;
    private static final int MAX_REBASE_ATTEMPTS = 32;

    /** Well within the grace period of a cleanup, so that a stale snapshot still has its files. */
    private static final Duration MAX_STALENESS = Duration.ofSeconds(10);

    private WriteMode writeMode = WriteMode.QUEUED;
    private int writeQueueCapacity = 8192;
    private Duration queueTimeout = Duration.ofSeconds(60);
    private int maxRebaseAttempts = 3;
    private Duration keyRetention = Duration.ofHours(24);
    private Duration maxStaleness = Duration.ZERO;
    private Gate gate = Gate.OPEN;
    private @Nullable String release;
    private long cacheBytes = Runtime.getRuntime().maxMemory() / 3;
    private long overlayBytes = 4L << 20;
    private long checkpointBytes = 4L << 20;
    private long writeMaxBytes = 32L << 20;
    private long recordMaxBytes = 64L << 20;
    private Duration mutationTimeout = QueryControl.DEFAULT_TIMEOUT;
    private AllowedBases allowedBases = AllowedBases.NONE;
    private Embedder embedder = Embedder.NONE;
    private Embedders embedders = Embedders.NONE;
    private long sourceMaxBytes = 64L << 30;
    private Duration sourceIdleTimeout = Duration.ofSeconds(60);

    private GraphOptions() {}

    public static GraphOptions defaults() {
        return new GraphOptions();
    }

    public GraphOptions withWriteMode(WriteMode mode) {
        return with(copy -> copy.writeMode = mode);
    }

    /** How many writes may wait for their turn. */
    public GraphOptions withWriteQueueCapacity(int writes) {
        requireWithin("write_queue_capacity", writes, 1, MAX_QUEUE_CAPACITY);
        return with(copy -> copy.writeQueueCapacity = writes);
    }

    /** How long a write may wait for its turn. */
    public GraphOptions withQueueTimeout(Duration timeout) {
        requirePositive("the queue's timeout", timeout);
        return with(copy -> copy.queueTimeout = timeout);
    }

    /** How often an optimistic write may move to a newer head. */
    public GraphOptions withMaxRebaseAttempts(int attempts) {
        requireWithin("max_rebase_attempts", attempts, 0, MAX_REBASE_ATTEMPTS);
        return with(copy -> copy.maxRebaseAttempts = attempts);
    }

    /** How long every process honours the idempotency key of a write that this handle makes. */
    public GraphOptions withKeyRetention(Duration retention) {
        requirePositive("the retention of idempotency keys", retention);
        return with(copy -> copy.keyRetention = retention);
    }

    /** How long a snapshot may go without the commits of other processes, to spare it a request to an object store. */
    public GraphOptions withMaxStaleness(Duration staleness) {
        requireWithin("the staleness in milliseconds", staleness.toMillis(), 0, MAX_STALENESS.toMillis());
        return with(copy -> copy.maxStaleness = staleness);
    }

    /** The policy that every write must pass. Reads are not checked. */
    public GraphOptions withGate(Gate policy) {
        return with(copy -> copy.gate = policy);
    }

    /** Makes the handle refuse reads and writes once a deployment has replaced this release. See {@link Releases}. */
    public GraphOptions withRelease(String digest) {
        return with(copy -> copy.release = digest);
    }

    /** The budget for decoded columns, indexes and adjacency. */
    public GraphOptions withCacheBytes(long bytes) {
        return with(copy -> copy.cacheBytes = bytes);
    }

    /** How large overlays grow before a fold, and the log between checkpoints. */
    public GraphOptions withUpkeep(long newOverlayBytes, long newCheckpointBytes) {
        return with(copy -> {
            copy.overlayBytes = newOverlayBytes;
            copy.checkpointBytes = newCheckpointBytes;
        });
    }

    /** The most that one mutation or transaction may hold in overlays while it runs. */
    public GraphOptions withWriteMaxBytes(long bytes) {
        return with(copy -> copy.writeMaxBytes = bytes);
    }

    /** The size of one record of a load, not counting its Blobs. */
    public GraphOptions withRecordMaxBytes(long bytes) {
        return with(copy -> copy.recordMaxBytes = bytes);
    }

    /** For all the statements of one mutation or transaction. */
    public GraphOptions withMutationTimeout(Duration timeout) {
        return with(copy -> copy.mutationTimeout = timeout);
    }

    /** Where {@code load csv} may read, and external Blobs may lie. By default, nowhere. */
    public GraphOptions withAllowedBases(AllowedBases bases) {
        return with(copy -> copy.allowedBases = bases);
    }

    /** How long a source of {@code load csv} or of a Blob may be, and how long it may keep silent. */
    public GraphOptions withSourceLimits(long maxBytes, Duration idleTimeout) {
        requirePositive("the idle timeout of a source", idleTimeout);
        return with(copy -> {
            copy.sourceMaxBytes = maxBytes;
            copy.sourceIdleTimeout = idleTimeout;
        });
    }

    /** What embeds the text of {@code nearest}, and fills {@code @embed} vectors on write. By default, nothing. */
    public GraphOptions withEmbedder(Embedder provider) {
        return with(copy -> copy.embedder = provider);
    }

    /** Those of an environment: its own provider, and the keys and leave for a cluster's profiles. */
    public GraphOptions withEmbedders(Embedders providers) {
        return with(copy -> {
            copy.embedders = providers;
            copy.embedder = providers.byDefault();
        });
    }

    public Embedders embedders() {
        return embedders;
    }

    public Embedder embedder() {
        return embedder;
    }

    public AllowedBases allowedBases() {
        return allowedBases;
    }

    public long sourceMaxBytes() {
        return sourceMaxBytes;
    }

    public Duration sourceIdleTimeout() {
        return sourceIdleTimeout;
    }

    public Duration maxStaleness() {
        return maxStaleness;
    }

    public WriteMode writeMode() {
        return writeMode;
    }

    public int writeQueueCapacity() {
        return writeQueueCapacity;
    }

    public Duration queueTimeout() {
        return queueTimeout;
    }

    public int maxRebaseAttempts() {
        return maxRebaseAttempts;
    }

    public Duration keyRetention() {
        return keyRetention;
    }

    public @Nullable String release() {
        return release;
    }

    public Gate gate() {
        return gate;
    }

    public long cacheBytes() {
        return cacheBytes;
    }

    public long overlayBytes() {
        return overlayBytes;
    }

    public long checkpointBytes() {
        return checkpointBytes;
    }

    public long writeMaxBytes() {
        return writeMaxBytes;
    }

    public long recordMaxBytes() {
        return recordMaxBytes;
    }

    public ExternalBlobs externalBlobs() {
        return new ExternalBlobs(allowedBases, sourceMaxBytes, sourceIdleTimeout);
    }

    public WriteLimits writes() {
        return new WriteLimits(overlayBytes, writeMaxBytes, mutationTimeout);
    }

    private GraphOptions with(Consumer<GraphOptions> change) {
        try {
            GraphOptions copy = (GraphOptions) clone();
            change.accept(copy);
            return copy;
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }

    private static void requireWithin(String setting, long value, long least, long most) {
        if (value < least || value > most) {
            throw GraphException.invalidInput(
                    "%s must be from %d to %d, not %d".formatted(setting, least, most, value));
        }
    }

    private static void requirePositive(String what, Duration duration) {
        if (!duration.isPositive()) {
            throw GraphException.invalidInput(what + " must be longer than zero");
        }
    }
}
