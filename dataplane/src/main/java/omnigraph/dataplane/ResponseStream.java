package omnigraph.dataplane;

import io.smallrye.mutiny.helpers.Subscriptions;
import io.smallrye.mutiny.subscription.MultiSubscriber;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import java.util.concurrent.Flow;
import java.util.function.Function;

/** The subscriber behind {@link Exchange#stream}. It has at most one item in hand, however slow the client is. */
final class ResponseStream<T> implements MultiSubscriber<T> {
    private final Exchange exchange;
    private final HttpServerResponse response;
    private final Function<T, Future<Void>> write;
    private Flow.Subscription items = Subscriptions.empty();
    private boolean inPieces;
    private boolean failed;

    ResponseStream(Exchange exchange, Function<T, Future<Void>> write) {
        this.exchange = exchange;
        this.response = exchange.response();
        this.write = write;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        exchange.onLoop(() -> {
            items = subscription;
            if (response.closed()) {
                items.cancel();
            } else {
                response.closeHandler(_ -> {
                    exchange.trail().end();
                    exchange.onLoop(items::cancel);
                });
                items.request(1);
            }
        });
    }

    @Override
    public void onItem(T item) {
        exchange.onLoop(() -> {
            Future<Void> written;
            try {
                written = write.apply(item);
            } catch (RuntimeException | Error failure) {
                failed = true;
                items.cancel();
                throw failure;
            }
            if (!exchange.isAnswered()) {
                inPieces = true;
                written.onComplete(_ -> items.request(1), _ -> giveUp());
            }
        });
    }

    @Override
    public void onFailure(Throwable failure) {
        exchange.onLoop(() -> exchange.fail(failure));
    }

    @Override
    public void onCompletion() {
        exchange.onLoop(() -> {
            // A refusal may still be waiting for its turn.
            if (!failed && !exchange.isAnswered()) {
                response.end();
            }
            // HTTP/1.0 has no chunks, so only closing marks the end.
            if (inPieces && exchange.request().version() == HttpVersion.HTTP_1_0) {
                exchange.request().connection().close();
            }
        });
    }

    private void giveUp() {
        items.cancel();
        exchange.abort();
    }
}
