package omnigraph.storage.store;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One file per object. It is written and synced under a passing name, then linked to its key, which is atomic. */
final class LocalObjectStore implements ObjectStore {

    /** Bounds the dirty pages of a large upload, and so the stall when it is committed. */
    private static final long MAX_UNSYNCED_BYTES = 64 << 20;

    private final Path root;
    private final Folders folders;

    LocalObjectStore(Path root) {
        this.root = root.toAbsolutePath();
        this.folders = new Folders(this.root);
    }

    @Override
    public byte @Nullable [] get(String key) {
        return get(key, 0, Integer.MAX_VALUE);
    }

    @Override
    public byte @Nullable [] get(String key, long offset, int length) {
        Path path = path(key);
        try (DiskFile file = DiskFile.open(path, READ)) {
            byte[] bytes = new byte[Math.clamp(file.size() - offset, 0, length)];
            file.read(ByteBuffer.wrap(bytes), offset);
            return bytes;
        } catch (NoSuchFileException _) {
            return null;
        } catch (IOException e) {
            throw Failures.failed("read", path, e);
        }
    }

    @Override
    public boolean read(String key, long offset, ByteBuffer target) {
        Path path = path(key);
        try (DiskFile file = DiskFile.open(path, READ)) {
            file.read(target, offset);
            return true;
        } catch (NoSuchFileException _) {
            return false;
        } catch (IOException e) {
            throw Failures.failed("read", path, e);
        }
    }

    @Override
    public OptionalLong size(String key) {
        Path path = path(key);
        try {
            var found = Files.readAttributes(path, BasicFileAttributes.class);
            return found.isDirectory() ? OptionalLong.empty() : OptionalLong.of(found.size());
        } catch (NoSuchFileException _) {
            return OptionalLong.empty();
        } catch (IOException e) {
            throw Failures.failed("read", path, e);
        }
    }

    @Override
    public void replace(String key, byte[] bytes) {
        try (Writer writer = stage(key, true)) {
            writer.write(ByteBuffer.wrap(bytes));
            writer.commit();
        }
    }

    @Override
    public Writer create(String key) {
        return stage(key, false);
    }

    private Writer stage(String key, boolean replacing) {
        Path target = path(key);
        try {
            return new StagedFile(target, replacing);
        } catch (IOException e) {
            throw Failures.failed("write", target, e);
        }
    }

    @Override
    public List<String> list(String prefix, String after, int limit) {
        List<String> keys = new ArrayList<>();
        try {
            collect(prefix.substring(0, prefix.lastIndexOf('/') + 1), prefix, keys);
        } catch (IOException e) {
            throw Failures.failed("list", root.resolve(prefix), e);
        }
        return keys.stream()
                .filter(key -> key.compareTo(after) > 0)
                .sorted()
                .limit(limit)
                .toList();
    }

    @Override
    public void delete(String key) {
        Path path = path(key);
        try {
            if (Files.deleteIfExists(path)) {
                Folders.syncParent(path);
            }
        } catch (IOException e) {
            throw Failures.failed("delete", path, e);
        }
    }

    @Override
    public List<Item> inventory(String folder) {
        List<Item> items = new ArrayList<>();
        try (DirectoryStream<Path> children = Files.newDirectoryStream(root.resolve(folder))) {
            for (Path child : children) {
                addItems(folder + child.getFileName(), items);
            }
        } catch (NoSuchFileException _) {
            // Nothing was ever stored here.
        } catch (IOException e) {
            throw Failures.failed("list", root.resolve(folder), e);
        }
        return items;
    }

    @Override
    public void sweep(List<Item> garbage) {
        for (Item item : garbage) {
            try {
                Files.deleteIfExists(root.resolve(item.key()));
            } catch (IOException e) {
                throw Failures.failed("delete", root.resolve(item.key()), e);
            }
        }
    }

    @Override
    public boolean putFile(String key, Path file) {
        Path target = path(key);
        try {
            Folders.sync(file);
            return name(file, target, false);
        } catch (IOException e) {
            throw Failures.failed("write", target, e);
        }
    }

    @Override
    public LocalFile localFile(String key) {
        Path path = path(key);
        if (Files.notExists(path)) {
            throw Failures.missing(path);
        }
        return () -> path;
    }

    /** Gives a synced file its durable name. False if that is taken. */
    private boolean name(Path staged, Path target, boolean replacing) throws IOException {
        folders.createParent(target);
        boolean created = true;
        try {
            if (replacing) {
                Files.move(staged, target, StandardCopyOption.ATOMIC_MOVE);
            } else {
                Files.createLink(target, staged);
            }
        } catch (FileAlreadyExistsException _) {
            created = false;
        }
        // A loser goes on to rely on the winner's object, whose name may not be durable yet.
        Folders.syncParent(target);
        return created;
    }

    /** A link is not followed, so that no sweep leaves the store. */
    private void addItems(String name, List<Item> items) throws IOException {
        try {
            var found = Files.readAttributes(root.resolve(name), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            items.addAll(found.isDirectory() ? inventory(name + "/") : List.of(new Item(name, found.size())));
        } catch (NoSuchFileException _) {
            // It was deleted since it was listed.
        }
    }

    private void collect(String folder, String prefix, List<String> keys) throws IOException {
        Path path = folder.isEmpty() ? root : path(folder.substring(0, folder.length() - 1));
        try (DirectoryStream<Path> children = Files.newDirectoryStream(path, "[!.]*")) {
            for (Path child : children) {
                String key = folder + child.getFileName();
                if (!key.startsWith(prefix)) {
                    continue;
                }
                if (Files.isDirectory(child)) {
                    collect(key + "/", prefix, keys);
                } else {
                    keys.add(key);
                }
            }
        } catch (NoSuchFileException | NotDirectoryException _) {
            // No key has this prefix.
        }
    }

    private Path path(String key) {
        return root.resolve(Keys.check(key));
    }

    private final class StagedFile implements Writer {
        private final Path target;
        private final boolean replacing;
        private final Path staged;
        private final DiskFile file;
        private long size;
        private long synced;

        StagedFile(Path target, boolean replacing) throws IOException {
            this.replacing = replacing;
            this.target = target;
            this.staged = root.resolve(UNFINISHED).resolve(UUID.randomUUID().toString());
            folders.createParent(staged);
            this.file = DiskFile.open(staged, CREATE_NEW, WRITE);
        }

        @Override
        public void write(ByteBuffer bytes) {
            try {
                size += file.write(bytes, size);
                if (size - synced >= MAX_UNSYNCED_BYTES) {
                    file.sync();
                    synced = size;
                }
            } catch (IOException e) {
                throw Failures.failed("write", target, e);
            }
        }

        @Override
        public boolean commit() {
            try {
                file.sync();
                file.close();
                return name(staged, target, replacing);
            } catch (IOException e) {
                throw Failures.failed("write", target, e);
            }
        }

        @Override
        public void close() {
            try (file) {
                Files.deleteIfExists(staged);
            } catch (IOException e) {
                throw Failures.failed("delete", staged, e);
            }
        }
    }
}
