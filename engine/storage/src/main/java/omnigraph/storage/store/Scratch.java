package omnigraph.storage.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.UUID;
import java.util.stream.Stream;

/** A passing name for a file or a folder. Closing it deletes whatever is there by then. */
public record Scratch(Path path) implements AutoCloseable {

    public static Scratch in(Path folder) throws IOException {
        return new Scratch(
                Files.createDirectories(folder).resolve(UUID.randomUUID().toString()));
    }

    @Override
    public void close() throws IOException {
        if (Files.exists(path)) {
            try (Stream<Path> paths = Files.walk(path)) {
                for (Path each : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(each);
                }
            }
        }
    }
}
