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
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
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
    public Writer create(String key) {
        Path target = path(key);
        try {
            return new StagedFile(target);
        } catch (IOException e) {
            throw Failures.failed("write", target, e);
        }
    }

    @Override
    public List<String> list(String prefix) {
        List<String> keys = new ArrayList<>();
        try {
            collect(prefix.substring(0, prefix.lastIndexOf('/') + 1), prefix, keys);
        } catch (IOException e) {
            throw Failures.failed("list", root.resolve(prefix), e);
        }
        keys.sort(null);
        return keys;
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
    public Path localFile(String key) {
        Path path = path(key);
        if (Files.notExists(path)) {
            throw Failures.corrupt(path, "it is missing");
        }
        return path;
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
        String delimited = "/" + key + "/";
        if (delimited.contains("//") || delimited.contains("/.")) {
            throw new IllegalArgumentException("not an object key: " + key);
        }
        return root.resolve(key);
    }

    private final class StagedFile implements Writer {
        private final Path target;
        private final Path staged;
        private final DiskFile file;
        private long size;
        private long synced;

        StagedFile(Path target) throws IOException {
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
                folders.createParent(target);
                boolean created = link();
                // A loser goes on to rely on the winner's object, whose name may not be durable yet.
                Folders.syncParent(target);
                return created;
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

        private boolean link() throws IOException {
            try {
                Files.createLink(target, staged);
                return true;
            } catch (FileAlreadyExistsException _) {
                return false;
            }
        }
    }
}
