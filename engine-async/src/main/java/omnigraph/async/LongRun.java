package omnigraph.async;

import io.smallrye.mutiny.Uni;
import java.util.function.Function;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/**
 * Work that a door cannot start again, because it has taken a body or begun an answer. A step that a deployment overtakes
 * has had no effect, and is repeated under the new release. So each step must ask its own host's gate.
 */
public final class LongRun {
    private volatile HostedGraph host;

    public LongRun(HostedGraph host) {
        this.host = host;
    }

    /** Blocks. */
    public <T> T call(Function<HostedGraph, T> step) {
        while (true) {
            try {
                return step.apply(host);
            } catch (GraphException failure) {
                if (!host.mayBeOvertaken(failure)
                        || !movesTo(host.succession().newest().await().indefinitely(), failure)) {
                    throw failure;
                }
            }
        }
    }

    public <T> Uni<T> run(Function<HostedGraph, Uni<T>> step) {
        return Uni.createFrom()
                .<T>deferred(() -> step.apply(host))
                .onFailure(failure -> host.mayBeOvertaken(failure))
                .recoverWithUni(failure -> host.succession()
                        .newest()
                        .chain(next -> movesTo(next, failure)
                                ? run(step)
                                : Uni.createFrom().failure(failure)));
    }

    /** The same host is worth another try only if a second deployment has brought its release back. */
    private boolean movesTo(@Nullable HostedGraph next, Throwable failure) {
        if (next == null || (next.equals(host) && !HostedGraph.isRedeployed(failure))) {
            return false;
        }
        host = next;
        return true;
    }
}
