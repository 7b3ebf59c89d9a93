package omnigraph.graph.state;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import com.google.common.collect.PeekingIterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import omnigraph.graph.cache.Blocking;
import omnigraph.storage.paged.PagedMap;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** An immutable sorted map: what the last checkpoint saved, read as needed, under what the log has said since. */
final class Records {
    private static final int CACHED_VALUES = 32_768;

    private final PagedMap saved;
    private final Cache<String, Optional<?>> cached;
    private final TreePMap<String, Recent<?>> recent;

    /** The records of one sort, whose keys share a prefix. {@code small} ones are cached once decoded. */
    record Kind<V>(String prefix, Encoder.Part<V> encoder, Decoder.Part<V> decoder, boolean small) {}

    /** Without a value it says that the record is gone. */
    private record Recent<V>(Kind<V> kind, @Nullable V value, long sequence) {
        byte @Nullable [] encoded() {
            return value == null ? null : Encoder.encode(value, kind.encoder);
        }
    }

    private Records(PagedMap saved, Cache<String, Optional<?>> cached, TreePMap<String, Recent<?>> recent) {
        this.saved = saved;
        this.cached = cached;
        this.recent = recent;
    }

    static Records over(PagedMap saved) {
        return new Records(saved, newCache(), TreePMap.empty());
    }

    @SuppressWarnings("unchecked") // A key's prefix decides the type of its value.
    <V> @Nullable V get(Kind<V> kind, String key, Blocking blocking) {
        String fullKey = kind.prefix + key;
        Recent<?> newer = recent.get(fullKey);
        if (newer != null) {
            return (V) newer.value;
        }
        Optional<?> value = cached.getIfPresent(fullKey);
        if (value == null) {
            blocking.check();
            value = Optional.ofNullable(saved.get(fullKey)).map(bytes -> Decoder.decode(bytes, kind.decoder));
            if (kind.small && value.isPresent()) {
                cached.put(fullKey, value);
            }
        }
        return (V) value.orElse(null);
    }

    /** In the order of their keys, the records whose key starts with {@code group} and is at least {@code group + first}. */
    <V> Iterable<V> scan(Kind<V> kind, String group, String first) {
        return () -> new Scan<>(kind, kind.prefix + group, kind.prefix + group + first);
    }

    /** A null value removes the record. {@code sequence} is the entry of the log that says so. */
    <V> Records put(Kind<V> kind, String key, @Nullable V value, long sequence) {
        return new Records(saved, cached, recent.plus(kind.prefix + key, new Recent<>(kind, value, sequence)));
    }

    /** Stores what is recent, and gives the root of a map that holds everything. */
    String save() {
        return saved.with(Maps.<String, Recent<?>, byte @Nullable []>transformValues(recent, Recent::encoded))
                .root();
    }

    /** Every record as it is stored, by its full key. */
    void forEach(BiConsumer<String, byte[]> action) {
        for (Map.Entry<String, byte[]> older : saved.from("")) {
            if (!recent.containsKey(older.getKey())) {
                action.accept(older.getKey(), older.getValue());
            }
        }
        recent.forEach((key, record) -> {
            byte[] value = record.encoded();
            if (value != null) {
                action.accept(key, value);
            }
        });
    }

    /** The same records, now that those up to this entry are saved under this root. */
    Records savedAs(String root, long sequence) {
        // From a sorted map the tree is built in one pass, which matters because writers wait for this.
        var later = TreePMap.fromSortedMap(Maps.filterValues(recent, record -> record.sequence > sequence));
        return new Records(saved.at(root), newCache(), later);
    }

    private static Cache<String, Optional<?>> newCache() {
        return Caffeine.newBuilder()
                .maximumSize(CACHED_VALUES)
                .executor(Runnable::run)
                .build();
    }

    private final class Scan<V> extends AbstractIterator<V> {
        private final Kind<V> kind;
        private final String prefix;
        private final PeekingIterator<Map.Entry<String, byte[]>> older;
        private @Nullable String newerKey;

        Scan(Kind<V> kind, String prefix, String first) {
            this.kind = kind;
            this.prefix = prefix;
            this.older = Iterators.peekingIterator(saved.from(first).iterator());
            this.newerKey = recentKeyFrom(first);
        }

        @Override
        protected @Nullable V computeNext() {
            while (true) {
                String olderKey = older.hasNext() && older.peek().getKey().startsWith(prefix)
                        ? older.peek().getKey()
                        : null;
                if (newerKey == null || (olderKey != null && olderKey.compareTo(newerKey) < 0)) {
                    return olderKey == null
                            ? endOfData()
                            : Decoder.decode(older.next().getValue(), kind.decoder);
                }
                if (newerKey.equals(olderKey)) {
                    older.next();
                }
                V value = get(kind, newerKey.substring(kind.prefix.length()), Blocking.ALLOWED);
                newerKey = recentKeyFrom(newerKey + '\0');
                if (value != null) {
                    return value;
                }
            }
        }

        private @Nullable String recentKeyFrom(String first) {
            String key = recent.ceilingKey(first);
            return key != null && key.startsWith(prefix) ? key : null;
        }
    }
}
