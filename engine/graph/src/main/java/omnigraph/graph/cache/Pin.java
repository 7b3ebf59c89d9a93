package omnigraph.graph.cache;

import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/**
 * One operation's hold on a derived value, fetched on first use.
 *
 * <p>The hold is soft. An operation that needs more than the cache's budget keeps its values while the heap has room,
 * and so does not reload them for every batch; when it has none, the operation gets slower rather than fail.
 */
public final class Pin<T> {
    private final DerivedCache cache;
    private final Derivation<T> derivation;
    private final Blocking blocking;
    private @Nullable SoftReference<T> held;

    Pin(DerivedCache cache, Derivation<T> derivation, Blocking blocking) {
        this.cache = cache;
        this.derivation = derivation;
        this.blocking = blocking;
    }

    public T get() {
        T value = held == null ? null : held.get();
        return value == null ? fetch() : value;
    }

    /** Whether {@link #get} would have nothing to compute. */
    public boolean isReady() {
        if (held == null || held.refersTo(null)) {
            DerivedCache.Entry<T> entry = cache.present(derivation);
            held = entry == null ? null : entry.softly;
        }
        return held != null;
    }

    private T fetch() {
        DerivedCache.Entry<T> entry = cache.entry(derivation, blocking);
        held = entry.softly;
        return entry.value;
    }
}
