package omnigraph.dataplane.monitor;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** The observers of one server. */
public final class Monitor implements AutoCloseable {
    private final List<Observer> observers = new ArrayList<>();
    private OptionalInt metricsPort = OptionalInt.empty();

    /** Call it once, before the server listens. */
    public void open(Monitoring wanted, Subject subject, Vertx vertx) {
        if (wanted.wantsTraces()) {
            observers.add(Traces.open(wanted.environment()));
        }
        InetSocketAddress address = wanted.metrics();
        if (address != null) {
            var metrics = new Metrics(subject);
            observers.add(metrics);
            metricsPort = OptionalInt.of(MetricsServer.listen(vertx, address, metrics::scrape));
        }
        if (wanted.accessLog()) {
            observers.add(new AccessLog());
        }
    }

    public OptionalInt metricsPort() {
        return metricsPort;
    }

    /** {@code ids} belongs to the calling event loop. */
    public Trail begin(HttpServerRequest request, RequestIds ids) {
        return new Trail(request, ids.assign(request), observers);
    }

    @Override
    public void close() {
        observers.forEach(Observer::close);
    }
}
