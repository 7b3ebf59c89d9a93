package omnigraph.graph.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.Set;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteOptions;

/** An action, and what its caller has been told in all attempts so far. For one thread at a time. */
final class Request {
    /** Refusals that judge the write itself, so that its caller will not try again. */
    static final Set<ErrorCode> VERDICTS =
            EnumSet.of(ErrorCode.NOT_FOUND, ErrorCode.WRITE_CONFLICT, ErrorCode.REBASE_EXHAUSTED);

    final Workload.Kind kind;
    final Action action;
    final WriteOptions options;

    private boolean acknowledged;
    private boolean inDoubt;
    private Commit receipt;

    Request(Workload.Kind kind, Action action, WriteOptions options) {
        this.kind = kind;
        this.action = action;
        this.options = options;
    }

    Commit send(Graph graph) {
        try {
            Commit commit = action.call().apply(graph, options);
            if (acknowledged) {
                assertThat(commit).as("the receipt of %s, when repeated", this).isEqualTo(receipt);
            }
            acknowledged = true;
            receipt = commit;
            return commit;
        } catch (GraphException failure) {
            boolean isVerdict = VERDICTS.contains(failure.code());
            assertThat(acknowledged && isVerdict)
                    .as("%s was acknowledged, and its repeat refused: %s", this, failure)
                    .isFalse();
            inDoubt = failure.code() == ErrorCode.COMMIT_UNKNOWN || (inDoubt && !isVerdict);
            throw failure;
        }
    }

    /** The commit that the caller was promised, or null. */
    Commit receipt() {
        return receipt;
    }

    /** Whether the caller's answers leave room for this commit. */
    boolean explains(Commit commit) {
        return acknowledged ? commit.equals(receipt) : inDoubt;
    }

    @Override
    public String toString() {
        return options.actor() + " " + kind + (options.idempotencyKey() == null ? "" : " with a key");
    }
}
