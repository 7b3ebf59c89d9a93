package omnigraph.graph.disk;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;

/** A real path, whose files are opened through a mount. */
record MountedPath(MountedFileSystem getFileSystem, Path real) implements Path {

    static Path real(Path path) {
        return path instanceof MountedPath mounted ? mounted.real : path;
    }

    /** Lance is handed a URI for each call, so this stands for the call. It writes to new files and to datasets. */
    @Override
    public URI toUri() {
        try {
            boolean writes = !Files.isRegularFile(real);
            return getFileSystem.mount.perform("call Lance on", real, writes, real::toUri, Mount.Botch.NO_TRACE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean isAbsolute() {
        return real.isAbsolute();
    }

    @Override
    public Path getRoot() {
        return getFileSystem.wrap(real.getRoot());
    }

    @Override
    public Path getFileName() {
        return getFileSystem.wrap(real.getFileName());
    }

    @Override
    public Path getParent() {
        return getFileSystem.wrap(real.getParent());
    }

    @Override
    public int getNameCount() {
        return real.getNameCount();
    }

    @Override
    public Path getName(int index) {
        return getFileSystem.wrap(real.getName(index));
    }

    @Override
    public Path subpath(int from, int to) {
        return getFileSystem.wrap(real.subpath(from, to));
    }

    @Override
    public boolean startsWith(Path other) {
        return real.startsWith(real(other));
    }

    @Override
    public boolean endsWith(Path other) {
        return real.endsWith(real(other));
    }

    @Override
    public Path normalize() {
        return getFileSystem.wrap(real.normalize());
    }

    @Override
    public Path resolve(Path other) {
        return getFileSystem.wrap(real.resolve(real(other)));
    }

    @Override
    public Path relativize(Path other) {
        return getFileSystem.wrap(real.relativize(real(other)));
    }

    @Override
    public Path toAbsolutePath() {
        return getFileSystem.wrap(real.toAbsolutePath());
    }

    @Override
    public Path toRealPath(LinkOption... options) throws IOException {
        return getFileSystem.wrap(real.toRealPath(options));
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        throw new UnsupportedOperationException();
    }

    @Override
    public int compareTo(Path other) {
        return real.compareTo(real(other));
    }

    @Override
    public String toString() {
        return real.toString();
    }
}
