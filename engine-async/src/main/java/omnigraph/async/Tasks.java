package omnigraph.async;

import io.smallrye.mutiny.Uni;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import omnigraph.admission.Lane;
import omnigraph.admission.Permit;
import org.jspecify.annotations.Nullable;

/** Single pieces of work. Unlike Mutiny's own operators, these never interrupt work or abandon it half done. */
public final class Tasks {
    private Tasks() {}

    public static <T> Uni<T> run(Executor executor, Callable<T> task) {
        return Uni.createFrom()
                .emitter(result -> executor.execute(() -> {
                    try {
                        result.complete(task.call());
                    } catch (Throwable failure) {
                        result.fail(failure);
                    }
                }));
    }

    /** Holds a permit from the start of the work to its end. Cancelling only stops the wait for it. */
    public static <T> Uni<T> admitted(Lane lane, @Nullable String actor, long bytes, Supplier<Uni<T>> work) {
        return Uni.createFrom().emitter(result -> {
            Permit permit = lane.admit(actor, bytes);
            Uni.createFrom()
                    .deferred(work::get)
                    .onTermination()
                    .invoke(permit::release)
                    .subscribe()
                    .with(result::complete, result::fail);
        });
    }
}
