package omnigraph.graph.disk;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static omnigraph.graph.disk.MountedPath.real;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;

/** The operations on names. Those that the product does not use are refused, so none escapes the simulation. */
final class MountedProvider extends FileSystemProvider {
    private final MountedFileSystem fileSystem;

    MountedProvider(MountedFileSystem fileSystem) {
        this.fileSystem = fileSystem;
    }

    @Override
    public MountedChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        Mount mount = fileSystem.mount;
        Mount.Operation<MountedChannel> open = () -> {
            FileChannel channel = FileChannel.open(real(path), options, attributes);
            // Such a file has lost its name already, so no power loss can find it.
            Platter.Node node = options.contains(DELETE_ON_CLOSE) ? null : mount.disk.platter.node(real(path));
            return new MountedChannel(mount, real(path), node, channel);
        };
        return options.contains(CREATE) || options.contains(CREATE_NEW)
                ? create(path, open)
                : mount.perform("open", real(path), open);
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return newFileChannel(path, options, attributes);
    }

    @Override
    public AsynchronousFileChannel newAsynchronousFileChannel(
            Path path, Set<? extends OpenOption> options, ExecutorService executor, FileAttribute<?>... attributes)
            throws IOException {
        return new ImmediateChannel(newFileChannel(path, options, attributes));
    }

    @Override
    public void createDirectory(Path path, FileAttribute<?>... attributes) throws IOException {
        create(path, () -> Files.createDirectory(real(path), attributes));
    }

    @Override
    public void createLink(Path link, Path existing) throws IOException {
        create(link, () -> Files.createLink(real(link), real(existing)));
    }

    @Override
    public void move(Path from, Path to, CopyOption... options) throws IOException {
        create(to, () -> Files.move(real(from), real(to), options));
    }

    @Override
    public void delete(Path path) throws IOException {
        fileSystem.mount.perform("delete", real(path), () -> {
            Files.delete(real(path));
            return null;
        });
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path path, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        List<Path> accepted = new ArrayList<>();
        for (Path child : fileSystem.mount.perform("list", real(path), () -> MoreFiles.listFiles(real(path)))) {
            if (filter.accept(fileSystem.wrap(child))) {
                accepted.add(fileSystem.wrap(child));
            }
        }
        return new DirectoryStream<>() {
            @Override
            public Iterator<Path> iterator() {
                return accepted.iterator();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        fileSystem.mount.perform("look for", real(path), () -> {
            real(path).getFileSystem().provider().checkAccess(real(path), modes);
            return null;
        });
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        A real = fileSystem.mount.perform("look at", real(path), () -> Files.readAttributes(real(path), type, options));
        if (type != BasicFileAttributes.class) {
            return real;
        }
        // What the product shares among the handles of one JVM by a file's key, simulated processes must not share.
        return type.cast(new Attributes(
                List.of(this, real.fileKey()),
                real.size(),
                real.isRegularFile(),
                real.isDirectory(),
                real.isSymbolicLink(),
                real.isOther(),
                real.creationTime(),
                real.lastModifiedTime(),
                real.lastAccessTime()));
    }

    private <T> T create(Path path, Mount.Operation<T> operation) throws IOException {
        return fileSystem.mount.perform(
                "create", real(path), Files.notExists(real(path)), operation, Mount.Botch.NO_TRACE);
    }

    private record Attributes(
            Object fileKey,
            long size,
            boolean isRegularFile,
            boolean isDirectory,
            boolean isSymbolicLink,
            boolean isOther,
            FileTime creationTime,
            FileTime lastModifiedTime,
            FileTime lastAccessTime)
            implements BasicFileAttributes {}

    @Override
    public String getScheme() {
        return "simulated";
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> environment) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Path getPath(URI uri) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void copy(Path from, Path to, CopyOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isSameFile(Path one, Path other) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isHidden(Path path) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileStore getFileStore(Path path) throws IOException {
        return Files.getFileStore(real(path));
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        return Files.getFileAttributeView(real(path), type, options);
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String attributes, LinkOption... options) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void setAttribute(Path path, String attribute, Object value, LinkOption... options) {
        throw new UnsupportedOperationException();
    }
}
