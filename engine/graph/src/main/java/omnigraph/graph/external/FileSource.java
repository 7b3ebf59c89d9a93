package omnigraph.graph.external;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.util.Objects;
import java.util.Set;
import omnigraph.compiler.error.GraphException;

/** Opens {@code file://} sources. */
final class FileSource {
    private FileSource() {}

    static Content open(Location source, Location base) throws IOException {
        Path root = resolved(base.path());
        if (!resolved(source.path()).startsWith(root)) {
            throw leadsOut(source);
        }
        Path file = source.path().toRealPath();
        if (!Files.isRegularFile(file)) {
            // Opening a pipe would wait for its writer.
            throw new IOException("it is not a regular file");
        }
        if (!file.startsWith(root)) {
            throw leadsOut(source);
        }
        Path folder = file.equals(root) ? Objects.requireNonNull(root.getParent()) : root;
        try (var entries = Files.newDirectoryStream(folder)) {
            SeekableByteChannel channel = entries instanceof SecureDirectoryStream<Path> secure
                    ? openWithoutLinks(secure, folder.relativize(file))
                    : Files.newByteChannel(file, READ, NOFOLLOW_LINKS);
            return new Content(Channels.newInputStream(channel), channel.size());
        }
    }

    /** The path without links, as far as it exists. */
    static Path resolved(Path absolute) {
        try {
            return absolute.toRealPath();
        } catch (IOException _) {
            Path parent = absolute.getParent();
            return parent == null ? absolute : resolved(parent).resolve(absolute.getFileName());
        }
    }

    /** Goes a step at a time, so that a link which was put in since the path was resolved fails. */
    private static SeekableByteChannel openWithoutLinks(SecureDirectoryStream<Path> folder, Path relative)
            throws IOException {
        if (relative.getNameCount() == 1) {
            return folder.newByteChannel(relative, Set.of(READ, NOFOLLOW_LINKS));
        }
        try (var inner = folder.newDirectoryStream(relative.getName(0), NOFOLLOW_LINKS)) {
            return openWithoutLinks(inner, relative.subpath(1, relative.getNameCount()));
        }
    }

    private static GraphException leadsOut(Location source) {
        return GraphException.invalidInput(source + " leads out of its allowed base by a symbolic link");
    }
}
