package omnigraph.cli.command;

import omnigraph.async.wire.Problem;
import omnigraph.cli.http.Refusal;
import omnigraph.cli.output.Body;

/** An error's body and its exit code, whether a server sent it or it arose here. */
record Failure(Body body, int exitCode) {
    private static final int TRY_AGAIN = 75;

    static Failure of(RuntimeException thrown) {
        if (thrown instanceof Refusal refusal) {
            return new Failure(Body.ofValid(refusal.body()), refusal.exitCode());
        }
        Problem problem = Problem.of(thrown);
        return new Failure(Body.of(problem), problem.exitCode());
    }

    boolean isPassing() {
        return exitCode == TRY_AGAIN;
    }
}
