package omnigraph.admission;

import java.util.concurrent.atomic.AtomicLong;

/** One place in a {@link Lane}, and the memory that its work holds. Any thread may release it, any number of times. */
public final class Permit {
    private static final long RELEASED = -1;

    private final Budget.Account places;
    private final Budget.Account memory;
    private final AtomicLong bytes = new AtomicLong();

    Permit(Budget.Account places, Budget.Account memory) {
        this.places = places;
        this.memory = memory;
        places.take(1);
    }

    /** Changes how much memory the work holds. If the lane has too little, this throws and the permit holds none. */
    public void resize(long newBytes) {
        long old = bytes.getAndUpdate(now -> now == RELEASED ? RELEASED : 0);
        if (old != RELEASED) {
            memory.giveBack(old);
            long taken = memory.take(newBytes);
            if (!bytes.compareAndSet(0, taken)) {
                memory.giveBack(taken);
            }
        }
    }

    public void release() {
        long held = bytes.getAndSet(RELEASED);
        if (held != RELEASED) {
            memory.giveBack(held);
            places.giveBack(1);
        }
    }
}
