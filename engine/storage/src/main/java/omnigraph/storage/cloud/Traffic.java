package omnigraph.storage.cloud;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import omnigraph.storage.store.FailureClass;
import org.jspecify.annotations.Nullable;

/** The requests that this process sends to one bucket, and how the latest ones went. */
public final class Traffic {
    public enum Operation {
        GET,
        HEAD,
        LIST,
        /** A whole object, if its key is free. */
        CREATE,
        REPLACE,
        DELETE,
        /** One step of an upload in parts. */
        UPLOAD
    }

    /**
     * One HTTP exchange; each retry is another.
     *
     * @param key the key or listed prefix, from the top of the bucket
     * @param failure null for a success. A missing object is NOT_FOUND and a taken key PRECONDITION
     * @param bytes of both bodies
     */
    public record Request(
            Operation operation, String key, @Nullable FailureClass failure, long bytes, long nanos) {}

    /**
     * How the store has been answering.
     *
     * @param failures requests in a row that the store did not answer, or refused for a fault of its own or of our
     *     settings; zero if the latest went well
     * @param failingFor the time since the first of them ended
     * @param idleFor the time since any request ended
     */
    public record Health(int failures, Duration failingFor, Duration idleFor) {}

    public interface Subscription extends AutoCloseable {
        @Override
        void close();
    }

    private record Streak(int failures, long beganAt, long latestAt) {}

    private final List<Consumer<Request>> listeners = new CopyOnWriteArrayList<>();
    private final AtomicReference<Streak> streak = new AtomicReference<>(new Streak(0, 0, System.nanoTime()));

    Traffic() {}

    /** The listener runs on the thread that made the request, as the request ends. */
    public Subscription listen(Consumer<Request> listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    /** Sends no request. */
    public Health health() {
        Streak latest = streak.get();
        long now = System.nanoTime();
        return new Health(
                latest.failures,
                Duration.ofNanos(latest.failures == 0 ? 0 : now - latest.beganAt),
                Duration.ofNanos(now - latest.latestAt));
    }

    void record(Request request) {
        boolean answered = switch (request.failure) {
            case null -> true;
            case NOT_FOUND, PRECONDITION, PERMANENT -> true;
            case TRANSIENT, CONFIGURATION, UNKNOWN -> false;
        };
        long now = System.nanoTime();
        streak.updateAndGet(before ->
                new Streak(answered ? 0 : before.failures + 1, before.failures == 0 ? now : before.beganAt, now));
        listeners.forEach(listener -> listener.accept(request));
    }
}
