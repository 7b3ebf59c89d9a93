package omnigraph.storage.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** Where a user's processes keep what they could make or fetch again. */
public final class CacheFolder {
    public static final String VARIABLE = "OMNIGRAPH_CACHE_DIR";

    private CacheFolder() {}

    public static Path of(Map<String, String> environment) {
        String chosen = environment.getOrDefault(VARIABLE, "");
        if (!chosen.isEmpty()) {
            return Path.of(chosen).toAbsolutePath();
        }
        Path caches = Path.of(environment.getOrDefault("XDG_CACHE_HOME", ""));
        return (caches.isAbsolute() ? caches : Path.of(System.getProperty("user.home"), ".cache"))
                .resolve("omnigraph")
                .toAbsolutePath();
    }

    /** Makes a folder for this user alone. One that exists is refused if any user could plant files in it. */
    public static Path createPrivate(Path folder) throws IOException {
        Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        if (Files.getPosixFilePermissions(folder).contains(PosixFilePermission.OTHERS_WRITE)) {
            throw new IOException("any user can write to it");
        }
        return folder;
    }
}
