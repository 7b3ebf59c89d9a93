package omnigraph.graph.table;

import com.google.common.base.Throwables;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Work that a write has handed to another thread. */
public final class Background {
    private Background() {}

    /** Throws what the work threw. Waits even if interrupted, since the work may be making files. */
    public static <T> T await(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException wrapped) {
            if (wrapped.getCause() != null) {
                Throwables.throwIfUnchecked(wrapped.getCause());
            }
            throw wrapped;
        }
    }
}
