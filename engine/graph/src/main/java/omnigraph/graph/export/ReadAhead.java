package omnigraph.graph.export;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Function;
import omnigraph.graph.table.Slice;
import org.jspecify.annotations.Nullable;

/** Reads each slice on another thread while its caller works on the one before. An abandoned read only leaves garbage. */
final class ReadAhead<T> implements Iterator<T> {
    /** Virtual, since a read mostly waits for Lance. */
    private static final Executor THREADS = Thread::startVirtualThread;

    private final Iterator<Slice> slices;
    private final Function<Slice, T> read;
    private @Nullable CompletableFuture<T> ahead;

    ReadAhead(Iterable<Slice> slices, Function<Slice, T> read) {
        this.slices = slices.iterator();
        this.read = read;
    }

    @Override
    public boolean hasNext() {
        return ahead != null || slices.hasNext();
    }

    @Override
    public T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        T value = ahead == null ? read.apply(slices.next()) : join(ahead);
        ahead = slices.hasNext() ? start(slices.next()) : null;
        return value;
    }

    private CompletableFuture<T> start(Slice slice) {
        return CompletableFuture.supplyAsync(() -> read.apply(slice), THREADS);
    }

    private T join(CompletableFuture<T> reading) {
        try {
            return reading.join();
        } catch (CompletionException wrapped) {
            throw wrapped.getCause() instanceof RuntimeException cause ? cause : wrapped;
        }
    }
}
