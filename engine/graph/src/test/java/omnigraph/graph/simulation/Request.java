package omnigraph.graph.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteOptions;

/** An action, and what its caller has been told in all attempts so far. For one thread at a time. */
final class Request {
    /** Refusals that judge the write itself, so that its caller will not try again. */
    static final Set<ErrorCode> VERDICTS = EnumSet.of(
            ErrorCode.NOT_FOUND,
            ErrorCode.WRITE_CONFLICT,
            ErrorCode.REBASE_EXHAUSTED,
            ErrorCode.ALREADY_EXISTS,
            ErrorCode.MERGE_CONFLICT,
            ErrorCode.SCHEMA_CONFLICT,
            ErrorCode.NOT_RETAINED);

    final Workload.Kind kind;
    final Action action;
    final WriteOptions options;

    /** The one that it creates, deletes or merges, if it does. */
    final String otherBranch;

    private boolean acknowledged;
    private boolean inDoubt;
    private Commit receipt;

    Request(Workload.Kind kind, Action action, WriteOptions options, String otherBranch) {
        this.otherBranch = otherBranch;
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

    Commit receipt() {
        return receipt;
    }

    boolean isAcknowledged() {
        return acknowledged;
    }

    boolean mayHaveHappened() {
        return acknowledged || inDoubt;
    }

    /** Holds what the caller was told against the commits that name this request. */
    void checkAgainst(List<Commit> commits) {
        if (acknowledged) {
            assertThat(commits)
                    .as("the commits of %s, which was acknowledged", this)
                    .isEqualTo(Stream.ofNullable(receipt).toList());
        } else {
            assertThat(commits.size())
                    .as("how often %s took effect, with %s", this, inDoubt ? "an unknown outcome" : "only refusals")
                    .isLessThanOrEqualTo(inDoubt ? 1 : 0);
        }
        assertThat(commits).allMatch(commit -> commit.branch().equals(options.branch()));
    }

    @Override
    public String toString() {
        return options.actor() + " " + kind + " on " + options.branch()
                + (options.idempotencyKey() == null ? "" : " with a key");
    }
}
