package omnigraph.storage.store;

import java.nio.file.Path;

/** An object's bytes in a file, which no cache removes until this is closed. It must not be written to. */
public interface LocalFile extends AutoCloseable {
    Path path();

    @Override
    default void close() {}
}
