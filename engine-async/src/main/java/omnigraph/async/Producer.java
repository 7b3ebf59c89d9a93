package omnigraph.async;

import io.smallrye.mutiny.helpers.Subscriptions;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;

/** The subscription behind {@link Chunks#produce}. */
final class Producer<T> extends Stepper implements Flow.Subscription {
    private final Chunks.Source<T> source;
    private final Flow.Subscriber<? super T> subscriber;
    private final AtomicLong demand = new AtomicLong();
    private volatile boolean cancelled;

    Producer(Executor executor, Chunks.Source<T> source, Flow.Subscriber<? super T> subscriber) {
        super(executor);
        this.source = source;
        this.subscriber = subscriber;
    }

    @Override
    public void request(long items) {
        Subscriptions.add(demand, items);
        wake();
    }

    @Override
    public void cancel() {
        cancelled = true;
        source.cancel();
        wake();
    }

    @Override
    Next step() {
        if (cancelled) {
            source.close();
            return Next.STOP;
        }
        if (demand.get() == 0) {
            return Next.WAIT;
        }
        T item;
        try {
            if (!source.isReady(this::wake)) {
                return Next.WAIT;
            }
            item = source.next();
        } catch (Throwable failure) {
            source.close();
            if (!cancelled) {
                subscriber.onError(failure);
            }
            return Next.STOP;
        }
        if (source.exhausted()) {
            // First, so that a client which has its answer finds its permit free.
            source.close();
            subscriber.onNext(item);
            subscriber.onComplete();
            return Next.STOP;
        }
        subscriber.onNext(item);
        return demand.decrementAndGet() > 0 ? Next.AGAIN : Next.WAIT;
    }
}
