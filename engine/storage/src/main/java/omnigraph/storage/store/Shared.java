package omnigraph.storage.store;

import java.util.concurrent.atomic.AtomicInteger;

/** Something that ends with its last reference. Whoever keeps it for others holds the first. */
public abstract class Shared {
    private final AtomicInteger references = new AtomicInteger(1);

    /** False if the last reference is gone. */
    public final boolean retain() {
        return references.getAndUpdate(count -> count == 0 ? 0 : count + 1) != 0;
    }

    protected final boolean releaseWasLast() {
        return references.decrementAndGet() == 0;
    }

    /** Gives up the first reference, but only if there is no other. */
    public final boolean releaseIfUnused() {
        return references.compareAndSet(1, 0);
    }
}
