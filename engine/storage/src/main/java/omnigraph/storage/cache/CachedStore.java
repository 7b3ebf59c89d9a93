package omnigraph.storage.cache;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import omnigraph.storage.store.Keys;
import omnigraph.storage.store.LocalFile;
import omnigraph.storage.store.ObjectReader;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;

/** A remote store whose ranges and files come from a {@link DiskCache}. What it writes, it also keeps there. */
final class CachedStore implements ObjectStore {
    private final DiskCache cache;
    private final ObjectStore remote;
    private final UUID root;
    private final RangeEnds rangeEnds = new RangeEnds();

    CachedStore(DiskCache cache, ObjectStore remote, UUID root) {
        this.cache = cache;
        this.remote = remote;
        this.root = root;
    }

    @Override
    public byte @Nullable [] get(String key) {
        return remote.get(key);
    }

    /** {@code length} may be far more than there is, so the result grows as it is read. */
    @Override
    public byte @Nullable [] get(String key, long offset, int length) {
        ByteBuffer piece = ByteBuffer.allocate(Math.min(length, Extent.BLOCK_BYTES));
        var bytes = new ByteArrayOutputStream();
        try (ObjectReader reader = reader(key)) {
            reader.expect(offset, offset + (length == Integer.MAX_VALUE ? piece.limit() : length), 0);
            do {
                piece.clear().limit(Math.min(piece.capacity(), length - bytes.size()));
                if (!reader.read(offset + bytes.size(), piece)) {
                    return null;
                }
                bytes.write(piece.array(), 0, piece.position());
            } while (!piece.hasRemaining() && bytes.size() < length);
        }
        return bytes.toByteArray();
    }

    @Override
    public boolean read(String key, long offset, ByteBuffer target) {
        try (ObjectReader reader = reader(key)) {
            reader.expect(offset, offset + target.remaining(), 0);
            return reader.read(offset, target);
        }
    }

    @Override
    public ObjectReader reader(String key) {
        return new BlockReader(cache, source(key), rangeEnds);
    }

    @Override
    public LocalFile localFile(String key) {
        return WholeCopy.open(cache, source(key));
    }

    @Override
    public OptionalLong size(String key) {
        return remote.size(key);
    }

    @Override
    public boolean putIfAbsent(String key, byte[] bytes) {
        boolean created = remote.putIfAbsent(key, bytes);
        if (created) {
            try (PendingCopy pending = new PendingCopy(cache, source(key))) {
                pending.append(ByteBuffer.wrap(bytes));
                pending.publish();
            }
        }
        return created;
    }

    @Override
    public boolean putFile(String key, Path file) {
        boolean created = remote.putFile(key, file);
        if (created) {
            WholeCopy.adopt(cache, source(key).name(), file);
        }
        return created;
    }

    @Override
    public void replace(String key, byte[] bytes) {
        remote.replace(key, bytes);
        forget(key);
    }

    @Override
    public Writer create(String key) {
        PendingCopy pending = new PendingCopy(cache, source(key));
        Writer writer = remote.create(key);
        return new Writer() {
            @Override
            public void write(ByteBuffer bytes) {
                pending.append(bytes);
                writer.write(bytes);
            }

            @Override
            public boolean commit() {
                boolean created = writer.commit();
                if (created) {
                    pending.publish();
                }
                return created;
            }

            @Override
            public void close() {
                try (pending) {
                    writer.close();
                }
            }
        };
    }

    @Override
    public List<String> list(String prefix, String after, int limit) {
        return remote.list(prefix, after, limit);
    }

    @Override
    public void delete(String key) {
        remote.delete(key);
        forget(key);
    }

    @Override
    public List<Item> inventory(String folder) {
        return remote.inventory(folder);
    }

    @Override
    public void sweep(List<Item> garbage) {
        remote.sweep(garbage);
        forget(garbage.stream().map(item -> Name.digest(item.key())).collect(Collectors.toSet()));
    }

    @Override
    public void forget(String key) {
        forget(Set.of(Name.digest(key)));
    }

    @Override
    public void forgetAll() {
        cache.dropIf(name -> name.root().equals(root));
    }

    private void forget(Set<UUID> objects) {
        cache.dropIf(name -> objects.contains(name.object()) && name.root().equals(root));
    }

    private Source source(String key) {
        return new Source(remote, key, new Name(root, Name.digest(Keys.check(key)), Name.WHOLE));
    }
}
