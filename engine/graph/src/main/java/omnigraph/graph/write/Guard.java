package omnigraph.graph.write;

import java.time.Duration;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Receipt;
import omnigraph.graph.state.Receipts;
import omnigraph.storage.log.CommitLog;
import org.jspecify.annotations.Nullable;

/**
 * Holds every kind of write to its {@link WriteOptions}. It does so in each attempt, against the very state that the
 * write would follow, so the checks are atomic with the commit: within a group, and after a lost slot.
 */
public final class Guard {
    private final Receipts receipts;
    private final Duration keyRetention;
    private final BooleanSupplier mayWrite;
    private final @Nullable String release;

    /** {@code mayWrite} is false while another handle is the single writer. */
    public Guard(Receipts receipts, Duration keyRetention, BooleanSupplier mayWrite, @Nullable String release) {
        this.release = release;
        this.receipts = receipts;
        this.keyRetention = keyRetention;
        this.mayWrite = mayWrite;
    }

    /** The write, unless it is a repeat or its terms do not hold. A repeat comes first: its own commit moved the head. */
    public <R> Write<R> around(WriteOptions options, Repeatable<R> kind, Write<R> write) {
        return around(options, kind, write, Function.identity());
    }

    /** The same, with the result in another shape. */
    public <R, T> Write<T> around(WriteOptions options, Repeatable<R> kind, Write<R> write, Function<R, T> shape) {
        Write<R> onTerms = state -> {
            checkTerms(state, options);
            return write.attempt(state);
        };
        Write<R> guarded = options.idempotencyKey() == null ? onTerms : once(options, kind, onTerms);
        return new Write<>() {
            @Override
            public Attempt<T> attempt(GraphState state) {
                Attempt<R> attempt = guarded.attempt(state);
                return new Attempt<>(attempt.proposal(), shape.apply(attempt.result()));
            }

            @Override
            public void discard() {
                write.discard();
            }

            @Override
            public boolean hasKey() {
                return options.idempotencyKey() != null;
            }

            @Override
            public boolean isUnaffected(GraphState earlier, GraphState later) {
                return Write.super.isUnaffected(earlier, later)
                        || (kind.keepsToItsBranch() && looksTheSame(earlier, later, options));
            }
        };
    }

    public void checkTerms(GraphState state, WriteOptions options) {
        checkNotFencedOut();
        checkRelease(state);
        checkHead(state, options);
    }

    public void checkRelease(GraphState state) {
        state.checkRelease(release, Blocking.ALLOWED);
    }

    public static void checkHead(GraphState state, WriteOptions options) {
        String head = state.branch(options.branch(), Blocking.ALLOWED).head().id();
        String expected = options.expectedHead();
        if (expected != null && !expected.equals(head)) {
            throw new GraphException(
                    ErrorCode.HEAD_MOVED,
                    "the branch is at commit %s, not at %s".formatted(head, Values.describe(expected)),
                    new ErrorDetail.HeadPrecondition(expected, head));
        }
    }

    public void checkNotFencedOut() {
        if (!mayWrite.getAsBoolean()) {
            throw CommitLog.writerBusy();
        }
    }

    /** Null unless the options have a key that their actor has used. */
    public @Nullable Receipt receipt(GraphState state, WriteOptions options) {
        return options.idempotencyKey() == null ? null : receipts.find(state, key(options));
    }

    /**
     * Whether the refusal of a write with a key must wait until the log is {@link Coordinator#settled}: its first sending
     * may lie in an entry whose writer died, which would land after the refusal.
     */
    public static boolean mayBeOverruled(GraphException refusal) {
        return refusal.code() != ErrorCode.WRITER_BUSY;
    }

    /** The first result, if this write is a repeat of the receipt's. */
    public static <R> R recall(Receipt first, WriteOptions options, Repeatable<R> kind) {
        return recall(first, content(options, kind), kind);
    }

    private boolean looksTheSame(GraphState earlier, GraphState later, WriteOptions options) {
        return earlier.removals() == later.removals()
                && Objects.equals(
                        earlier.ledger().release(Blocking.ALLOWED),
                        later.ledger().release(Blocking.ALLOWED))
                && Objects.equals(
                        earlier.ledger().branch(options.branch(), Blocking.ALLOWED),
                        later.ledger().branch(options.branch(), Blocking.ALLOWED))
                && Objects.equals(receipt(earlier, options), receipt(later, options));
    }

    private <R> Write<R> once(WriteOptions options, Repeatable<R> kind, Write<R> write) {
        String key = key(options);
        String content = content(options, kind);
        return state -> {
            // The policy that let a repeat in may have been replaced.
            checkRelease(state);
            Receipt first = receipts.find(state, key);
            if (first != null) {
                return new Write.Attempt<>(null, recall(first, content, kind));
            }
            Write.Attempt<R> attempt = write.attempt(state);
            Proposal proposal = attempt.proposal();
            var receipt = new Receipt(
                    key,
                    content,
                    System.currentTimeMillis() + keyRetention.toMillis(),
                    proposal == null ? null : proposal.commit(),
                    kind.facts(attempt.result()));
            return new Write.Attempt<>(
                    proposal == null ? Proposal.of(receipt) : proposal.with(receipt), attempt.result());
        };
    }

    private static <R> R recall(Receipt first, String content, Repeatable<R> kind) {
        if (!first.content().equals(content)) {
            throw new GraphException(
                    ErrorCode.IDEMPOTENCY_CONFLICT,
                    "this idempotency key was used for a different write; nothing was changed");
        }
        return kind.recall(first.facts(), first.commit());
    }

    private static String key(WriteOptions options) {
        return new Digest().add(options.actor()).add(options.idempotencyKey()).finish();
    }

    private static String content(WriteOptions options, Repeatable<?> kind) {
        Digest content = new Digest().add(options.branch()).add(options.expectedHead());
        kind.describe(content);
        return content.finish();
    }
}
