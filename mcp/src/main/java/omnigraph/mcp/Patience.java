package omnigraph.mcp;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;

/** Answers before a client gives up. A read that is no longer awaited is stopped, and a write goes on. */
record Patience(Limits limits, boolean writes) {
    <T> Uni<T> await(Supplier<Uni<T>> work) {
        return Uni.createFrom().emitter(result -> {
            var done = new CompletableFuture<T>();
            Cancellable running =
                    Uni.createFrom().deferred(work::get).subscribe().with(done::complete, done::completeExceptionally);
            // Mutiny's own timeout would set a timer even for a read that has already finished.
            if (!done.isDone()) {
                var _ = done.orTimeout(limits.get(Limit.MCP_WAIT_SECONDS), TimeUnit.SECONDS);
                if (!writes) {
                    result.onTermination(() -> {
                        running.cancel();
                        done.cancel(false);
                    });
                }
            }
            var _ = done.whenComplete((item, failure) -> {
                if (failure == null) {
                    result.complete(item);
                } else if (!done.isCancelled()) {
                    result.fail(failure instanceof TimeoutException ? overdue() : failure);
                }
            });
        });
    }

    private GraphException overdue() {
        long seconds = limits.get(Limit.MCP_WAIT_SECONDS);
        String setting = Limit.MCP_WAIT_SECONDS.setting();
        String late = "there was no answer within %s (%d)".formatted(setting, seconds);
        return writes
                ? new GraphException(ErrorCode.COMMIT_UNKNOWN, late + ", and the write goes on")
                : new GraphException(
                        ErrorCode.TIMED_OUT,
                        late + "; ask for less",
                        new ErrorDetail.ResourceLimit(setting, seconds, seconds));
    }
}
