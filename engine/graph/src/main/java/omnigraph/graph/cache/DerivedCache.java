package omnigraph.graph.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.lang.ref.SoftReference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds derived values within a byte budget, and computes each once however many threads ask. */
public final class DerivedCache {
    private static final int WEIGHT_UNIT = 64;

    private final Cache<Derivation<?>, Entry<?>> entries;
    // Apart from the cache, because one computation may ask for another.
    private final ConcurrentMap<Derivation<?>, CompletableFuture<Void>> computing = new ConcurrentHashMap<>();

    private final LongAdder misses = new LongAdder();
    private final long budgetBytes;

    public DerivedCache(long budgetBytes) {
        this.budgetBytes = budgetBytes;
        entries = Caffeine.newBuilder()
                .maximumWeight(budgetBytes / WEIGHT_UNIT)
                // Its upkeep is cheaper than waking another thread for it, and never waits for its lock.
                .executor(Runnable::run)
                .weigher((Derivation<?> _, Entry<?> entry) -> entry.weight)
                .build();
    }

    public long budgetBytes() {
        return budgetBytes;
    }

    public long bytesHeld() {
        return entries.policy().eviction().orElseThrow().weightedSize().orElseThrow() * WEIGHT_UNIT;
    }

    /** How many values had to be computed. */
    public long misses() {
        return misses.sum();
    }

    public <T> T get(Derivation<T> derivation, Blocking blocking) {
        return entry(derivation, blocking).value;
    }

    /** The value, which is computed if need be but then not kept: for one who reads it once. */
    public <T> T borrow(Derivation<T> derivation) {
        Entry<T> entry = present(derivation);
        return entry == null ? derivation.compute() : entry.value;
    }

    /** Keeps a value that the caller happens to have. */
    public <T> void offer(Derivation<T> derivation, T value) {
        entries.put(derivation, new Entry<>(value, derivation.bytes(value)));
    }

    public void removeIf(Predicate<Derivation<?>> unwanted) {
        entries.asMap().keySet().removeIf(unwanted);
    }

    public <T> Pin<T> pin(Derivation<T> derivation, Blocking blocking) {
        return new Pin<>(this, derivation, blocking);
    }

    <T> Entry<T> entry(Derivation<T> derivation, Blocking blocking) {
        Entry<T> entry = present(derivation);
        if (entry != null) {
            return entry;
        }
        blocking.check();
        CompletableFuture<Void> mine = new CompletableFuture<>();
        for (var other = computing.putIfAbsent(derivation, mine);
                other != null;
                other = computing.putIfAbsent(derivation, mine)) {
            other.join();
        }
        try {
            entry = present(derivation);
            if (entry == null) {
                misses.increment();
                T value = derivation.compute();
                entry = new Entry<>(value, derivation.bytes(value));
                entries.put(derivation, entry);
            }
            return entry;
        } finally {
            computing.remove(derivation);
            mine.complete(null);
        }
    }

    @SuppressWarnings("unchecked")
    <T> @Nullable Entry<T> present(Derivation<T> derivation) {
        return (Entry<T>) entries.getIfPresent(derivation);
    }

    static final class Entry<T> {
        final T value;
        final SoftReference<T> softly;
        private final int weight;

        private Entry(T value, long bytes) {
            this.value = value;
            this.softly = new SoftReference<>(value);
            this.weight = Math.toIntExact(bytes / WEIGHT_UNIT + 1);
        }
    }
}
