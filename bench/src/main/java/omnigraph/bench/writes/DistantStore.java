package omnigraph.bench.writes;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import omnigraph.storage.Storage;
import omnigraph.storage.lance.TableStore;
import omnigraph.storage.log.CommitLog;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;

/** Makes local stores behave as an object store does: each request is slow, and nothing is known without one. */
final class DistantStore {
    private final Duration roundTrip;
    private final AtomicLong requests = new AtomicLong();

    DistantStore(Duration roundTrip) {
        this.roundTrip = roundTrip;
    }

    Storage before(Storage local) {
        return new Storage(
                local.location(),
                before(CommitLog.class, local.log()),
                before(ObjectStore.class, local.objects()),
                before(TableStore.class, local.tables()),
                local.scratch());
    }

    long requests() {
        return requests.get();
    }

    private <T> T before(Class<T> type, T local) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (_, method, arguments) -> call(local, method, arguments)));
    }

    private @Nullable Object call(Object local, Method method, Object[] arguments) throws Throwable {
        return switch (method.getName()) {
            // Only a request shows what others have done: a writer learns of a fence when it publishes.
            case "isKnownLatest", "isKnownStale", "isFencedOut" -> false;
            case "isOurTurn", "entryCostBytes" -> invoke(local, method, arguments);
            case "holdingOffRivals" -> ((Supplier<?>) arguments[0]).get();
            case "close" -> invoke(local, method, arguments);
            default -> {
                requests.incrementAndGet();
                Thread.sleep(roundTrip);
                yield invoke(local, method, arguments);
            }
        };
    }

    private static @Nullable Object invoke(Object local, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(local, arguments);
        } catch (InvocationTargetException failure) {
            throw failure.getCause();
        }
    }
}
