package omnigraph.cluster;

import java.io.IOException;
import java.nio.file.Path;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;

/** Compares and climbs storage roots. */
final class Roots {
    private Roots() {}

    /** A folder is made absolute, with the links resolved in as much of it as exists. */
    static Root canonical(Root root) {
        return root instanceof Root.Folder(Path path) ? Root.of(canonical(path)) : root;
    }

    static @Nullable Root parent(Root root) {
        return switch (root) {
            case Root.Folder(Path path) -> path.getParent() == null ? null : Root.of(path.getParent());
            case Root.Cloud(var bucket, String prefix) ->
                prefix.isEmpty()
                        ? null
                        : new Root.Cloud(bucket, prefix.substring(0, Math.max(0, prefix.lastIndexOf('/'))));
        };
    }

    private static Path canonical(Path path) {
        Path absolute = path.toAbsolutePath().normalize();
        try {
            return absolute.toRealPath();
        } catch (IOException _) {
            Path parent = absolute.getParent();
            return parent == null ? absolute : canonical(parent).resolve(absolute.getFileName());
        }
    }
}
