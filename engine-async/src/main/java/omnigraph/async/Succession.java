package omnigraph.async;

import io.smallrye.mutiny.Uni;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Links the {@link HostedGraph}s that deployments make of one open graph. */
public final class Succession {
    private final Uni<@Nullable HostedGraph> newest;
    private final Map<Class<?>, Object> kept = new ConcurrentHashMap<>();

    /** At each subscription, {@code newest} gives the one for the release that is active, or null if none serves it. */
    public Succession(Uni<@Nullable HostedGraph> newest) {
        this.newest = newest;
    }

    public static Succession none() {
        return new Succession(Uni.createFrom().nullItem());
    }

    /** The one value of this type that they all share. */
    public <T> T keep(Class<T> type, Supplier<T> first) {
        return type.cast(kept.computeIfAbsent(type, _ -> first.get()));
    }

    Uni<@Nullable HostedGraph> newest() {
        return newest;
    }
}
