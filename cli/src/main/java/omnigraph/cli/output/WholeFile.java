package omnigraph.cli.output;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.Folders;

/** Writes a file that is either whole and durable, or as it was before. */
public final class WholeFile {
    private WholeFile() {}

    public static void write(InputStream content, Path name) throws IOException {
        Path file = destination(name);
        Path partial = file.resolveSibling(".omnigraph-" + UUID.randomUUID() + ".partial");
        // For Ctrl-C.
        partial.toFile().deleteOnExit();
        try {
            try (var out = new FileOutputStream(partial.toFile())) {
                inheritPermissions(partial, file);
                content.transferTo(out);
                out.getFD().sync();
            }
            replace(file, partial);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** The file that the name stands for, if it can be replaced. */
    static Path destination(Path name) throws IOException {
        boolean exists = Files.exists(name);
        // The rename would put a file in the place of a device, a pipe or a link.
        if (exists && !Files.isRegularFile(name)) {
            throw GraphException.invalidInput(name + " is not a regular file");
        }
        Path file = exists ? name.toRealPath() : name.toAbsolutePath();
        Path folder = requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            throw GraphException.invalidInput("there is no folder " + folder);
        }
        return file;
    }

    static void inheritPermissions(Path partial, Path file) throws IOException {
        if (Files.exists(file)) {
            Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(file));
        }
    }

    static void replace(Path file, Path synced) throws IOException {
        Files.move(synced, file, ATOMIC_MOVE);
        Folders.syncParent(file);
    }
}
