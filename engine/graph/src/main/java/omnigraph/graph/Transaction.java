package omnigraph.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail.WriteConflict.Reason;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.embed.TextVectors;
import omnigraph.graph.exec.QueryControl;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Head;
import omnigraph.graph.write.CommitQueue;
import omnigraph.graph.write.Conflicts;
import omnigraph.graph.write.Digest;
import omnigraph.graph.write.TransactionResult;
import omnigraph.graph.write.WriteOptions;
import org.jspecify.annotations.Nullable;

/**
 * Reads at one commit, then mutations that become one commit or none. It holds no lock, and nothing runs or is stored
 * before {@link #validate} or {@link #commit}. Only the thread that began it may use it.
 */
public final class Transaction implements AutoCloseable {

    public enum State {
        OPEN,
        VALIDATED,
        COMMITTED,
        ROLLED_BACK,
        /** The commit failed with {@code COMMIT_UNKNOWN}. */
        UNKNOWN
    }

    private final Thread owner = Thread.currentThread();
    private final Mutations mutations;
    private final WriteOptions options;
    private final Snapshot base;
    private final List<QueryRequest> staged = new ArrayList<>();
    private final List<Read> reads = new ArrayList<>();
    private volatile State state = State.OPEN;

    /** Its vectors are kept, since the commit may repeat it where no provider may be called. */
    private record Read(QueryRequest request, TextVectors vectors, String answer) {}

    Transaction(Mutations mutations, WriteOptions options, Snapshot base) {
        this.mutations = mutations;
        this.options = options;
        this.base = base;
    }

    public State state() {
        return state;
    }

    /** The head of the branch when the transaction began. */
    public Commit base() {
        return base.commit();
    }

    /**
     * Reads the graph as it was at {@link #base}, without what is staged. Unless the write mode is optimistic, the commit
     * fails with {@code WRITE_CONFLICT} if the answer has changed by then.
     */
    public List<Map<String, @Nullable Object>> query(QueryRequest request) {
        checkUsable();
        TextVectors vectors = base.newVectors();
        var rows = base.embedAndQuery(request, QueryControl.defaults(), vectors).toList();
        reads.add(new Read(request.copy(), vectors, digest(rows)));
        return rows;
    }

    public Transaction stage(QueryRequest mutation) {
        checkUsable();
        MutationBatch.checkSize(staged.size() + 1);
        staged.add(mutation.copy());
        state = State.OPEN;
        return this;
    }

    /** Tries what is staged, and publishes nothing. A failure leaves the transaction open. */
    public TransactionResult validate() {
        checkUsable();
        state = State.OPEN;
        TransactionResult result = mutations.validate(options, staged, begun());
        state = State.VALIDATED;
        return result;
    }

    /** Ends the transaction, whether or not it succeeds. With nothing staged it fails, and the transaction stays open. */
    public TransactionResult commit() {
        checkUsable();
        MutationBatch.checkSize(staged.size());
        try {
            TransactionResult result = mutations
                    .submit(options, staged, begun(), Function.identity())
                    .await();
            end(State.COMMITTED);
            return result;
        } catch (RuntimeException | Error failure) {
            end(CommitQueue.changedNothing(failure) ? State.ROLLED_BACK : State.UNKNOWN);
            throw failure;
        }
    }

    public void rollback() {
        checkUsable();
        end(State.ROLLED_BACK);
    }

    /** Rolls back, unless the transaction has ended. */
    @Override
    public void close() {
        if (!hasEnded()) {
            rollback();
        }
    }

    private Mutations.Begun begun() {
        return new Mutations.Begun(base, this::checkReads);
    }

    private void checkReads(Head head) {
        if (!head.commit().equals(base.commit()) && !reads.stream().allMatch(read -> holds(read, base.at(head)))) {
            throw Conflicts.of(
                    Reason.READ_CHANGED, head.commit(), "a different answer to one of the transaction's reads");
        }
    }

    private static boolean holds(Read read, Snapshot later) {
        try {
            return digest(later.query(read.request, QueryControl.defaults(), read.vectors)
                            .toList())
                    .equals(read.answer);
        } catch (GraphException failure) {
            if (failure.code() == ErrorCode.INVALID_SOURCE) {
                // The schema has changed under it.
                return false;
            }
            throw failure;
        }
    }

    private static String digest(List<?> rows) {
        return new Digest().add(rows).finish();
    }

    private void end(State last) {
        state = last;
        staged.clear();
        reads.clear();
    }

    private boolean hasEnded() {
        return state != State.OPEN && state != State.VALIDATED;
    }

    private void checkUsable() {
        if (Thread.currentThread() != owner) {
            throw new GraphException(
                    ErrorCode.TRANSACTION_FAILED, "only the thread that began a transaction may use it");
        }
        if (hasEnded()) {
            throw new GraphException(ErrorCode.TRANSACTION_FAILED, "the transaction has ended as " + state);
        }
    }
}
