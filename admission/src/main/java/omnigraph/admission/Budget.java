package omnigraph.admission;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** An amount that actors take from and give back, each up to a share of the whole. */
final class Budget {
    private final Limit limit;
    private final long whole;
    private final long share;
    private final AtomicLong taken = new AtomicLong();
    private final LongAdder refusals = new LongAdder();
    private final PerActor<Account> accounts = new PerActor<>(Account::new);

    Budget(Limits limits, Limit limit) {
        this.limit = limit;
        this.whole = limits.get(limit);
        this.share = limits.actorShare(limit);
    }

    Account of(@Nullable String actor) {
        return accounts.of(actor);
    }

    long taken() {
        return taken.get();
    }

    long refusals() {
        return refusals.sum();
    }

    final class Account {
        private final AtomicLong held = new AtomicLong();

        /**
         * Takes the amount or throws. One larger than a share counts as a share, or it would be told to retry forever.
         *
         * @return what to give back
         */
        long take(long amount) {
            long counted = share == 0 ? amount : Math.min(amount, share);
            if (!add(held, counted, share)) {
                throw overloaded("this actor holds its whole share of");
            }
            if (!add(taken, counted, whole)) {
                held.addAndGet(-counted);
                throw overloaded("the server has reached");
            }
            return counted;
        }

        void giveBack(long amount) {
            held.addAndGet(-amount);
            taken.addAndGet(-amount);
        }
    }

    private static boolean add(AtomicLong counter, long amount, long most) {
        for (long now = counter.get(); now + amount <= most; now = counter.get()) {
            if (counter.compareAndSet(now, now + amount)) {
                return true;
            }
        }
        return false;
    }

    private GraphException overloaded(String who) {
        refusals.increment();
        return new GraphException(
                ErrorCode.OVERLOADED, who + " " + limit.setting() + " (" + whole + "); retry shortly");
    }
}
