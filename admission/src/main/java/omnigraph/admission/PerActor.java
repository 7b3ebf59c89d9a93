package omnigraph.admission;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value for each actor, kept only while some work refers to it, so that idle actors cost nothing. */
final class PerActor<T> {
    private final LoadingCache<String, T> named;
    private final T anonymous;

    PerActor(Supplier<T> fresh) {
        named = Caffeine.newBuilder().weakValues().build(_ -> fresh.get());
        anonymous = fresh.get();
    }

    T of(@Nullable String actor) {
        return actor == null ? anonymous : named.get(actor);
    }
}
