package omnigraph.async.changes;

import java.io.IOException;

/** A body that is written a page at a time, on workers. Calls never overlap. */
interface Pages {
    /** Returns whether more follows. */
    boolean writeNext(ChangeJson out) throws IOException;

    /** See {@link omnigraph.async.Chunks.Source#isReady}. */
    default boolean isReady(Runnable wake) {
        return true;
    }

    default void close() {}
}
