package omnigraph.dataplane;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import omnigraph.admission.Deadline;
import omnigraph.admission.Limit;
import omnigraph.async.Engine;
import omnigraph.cluster.Fleet;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.monitor.Monitor;
import omnigraph.dataplane.monitor.Monitoring;
import omnigraph.dataplane.monitor.Subject;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;

/** Serves graphs over HTTP, and over Arrow Flight if that has a port, with one event loop for each core. */
public final class Server implements AutoCloseable {
    /** How long an idle connection may bring one last request, after the port has closed. */
    private static final Duration LAST_CALL = Duration.ofSeconds(2);

    private final Credentials credentials;
    private final Engine engine;
    private final @Nullable StoreWatch store;
    private final Lifecycle lifecycle;
    private final Monitor monitor = new Monitor();
    private final Entrance entrance;
    private final List<Listener> http;

    /** Empty unless Flight has a port. */
    private final List<Listener> flight;

    private final List<Listener> listeners;
    private final Vertx vertx;
    private @Nullable Boolean stoppedCleanly;

    private Server(ServerConfig config, @Nullable Root root, int graphsToLoad) {
        InetAddress host = resolve(config.host());
        Integer flightPort = config.exposure().flightPort();
        if (flightPort != null && flightPort != 0 && flightPort == config.port()) {
            throw GraphException.invalidInput("Arrow Flight needs a port of its own, and HTTP has " + flightPort);
        }
        int cores = Runtime.getRuntime().availableProcessors();
        credentials = config.credentials();
        engine = new Engine(config.limits());
        store = root instanceof Root.Cloud cloud
                ? new StoreWatch(cloud, config.limits().duration(Limit.STORE_OUTAGE_SECONDS))
                : null;
        lifecycle = new Lifecycle(engine, store, graphsToLoad);
        vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(cores)
                .setPreferNativeTransport(true)
                // Else Vert.x makes a cache folder that a killed process leaves behind.
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        entrance = new Entrance(vertx, config, engine, lifecycle::handle);
        http = listeners(config, address(host, config.port(), 1), entrance::handle)
                .limit(cores)
                .toList();
        flight = flightPort == null
                ? List.of()
                : listeners(config, address(host, flightPort, 2), entrance::handleFlight)
                        .map(Listener::forGrpc)
                        .limit(cores)
                        .toList();
        listeners = Stream.concat(http.stream(), flight.stream()).toList();
    }

    /** Returns once the server is serving the configuration's graphs. */
    public static Server start(ServerConfig config) {
        return start(config, null);
    }

    /** With a fleet, it serves that cluster's graphs in place of the configuration's. Its owner closes it after the server. */
    public static Server start(ServerConfig config, @Nullable Fleet fleet) {
        Server server = listen(config, Monitoring.NONE, null, config.graphs().size());
        try {
            server.serve(config.graphs(), fleet);
            return server;
        } catch (RuntimeException failure) {
            server.close();
            throw failure;
        }
    }

    /**
     * Answers probes while the caller opens the graphs, and is not ready until it is given them by {@link #serve}.
     *
     * @param root where the graphs are; if that is an object store, readiness follows its health
     */
    public static Server listen(ServerConfig config, Monitoring monitoring, @Nullable Root root, int graphsToLoad) {
        var server = new Server(config, root, graphsToLoad);
        try {
            server.entrance.open();
            server.monitor.open(monitoring, server.subject(), server.vertx);
            server.bind(server.http, config.host(), config.port());
            Integer flightPort = config.exposure().flightPort();
            if (flightPort != null) {
                server.bind(server.flight, config.host(), flightPort);
            }
            if (server.store != null) {
                server.store.start();
            }
            return server;
        } catch (RuntimeException failure) {
            server.release();
            throw failure;
        }
    }

    /** Call it once. The caller closes the graphs or the fleet, after the server. */
    public void serve(List<ServedGraph> graphs, @Nullable Fleet fleet) {
        lifecycle.serve(graphs, fleet, credentials);
    }

    public int port() {
        return http.getFirst().port();
    }

    public OptionalInt flightPort() {
        return flight.isEmpty()
                ? OptionalInt.empty()
                : OptionalInt.of(flight.getFirst().port());
    }

    public OptionalInt metricsPort() {
        return monitor.metricsPort();
    }

    /**
     * Stops without failing a request, if there are other replicas to take them. It fails readiness, serves on while
     * the balancer notices, closes the port, lets the connections end, and then does as {@link #shutdown}.
     */
    public boolean handOver() {
        Duration grace = engine.limits().duration(Limit.SHUTDOWN_GRACE_SECONDS);
        Deadline deadline = Deadline.after(grace);
        lifecycle.withdraw();
        listeners.forEach(Listener::endKeepAlive);
        if (lifecycle.isWatched()) {
            Uninterruptibles.sleepUninterruptibly(
                    Comparators.min(engine.limits().duration(Limit.SHUTDOWN_DELAY_SECONDS), grace.dividedBy(2)));
        }
        Deadline lastCall = Deadline.after(Comparators.min(LAST_CALL, grace.dividedBy(4)));
        join(Future.all(
                listeners.stream().map(listener -> listener.closePort(lastCall)).toList()));
        return shutdown(deadline);
    }

    /**
     * Refuses new requests, lets admitted ones finish and their answers go out, then stops.
     *
     * @return false if {@code shutdown_grace_seconds} ran out first, so that some were cut off
     */
    public boolean shutdown() {
        return shutdown(Deadline.after(engine.limits().duration(Limit.SHUTDOWN_GRACE_SECONDS)));
    }

    @Override
    public void close() {
        shutdown();
    }

    List<Routes.Route> routes() {
        return lifecycle.routes();
    }

    Engine engine() {
        return engine;
    }

    private synchronized boolean shutdown(Deadline deadline) {
        if (stoppedCleanly == null) {
            lifecycle.drain();
            boolean clean = engine.admission().drain(deadline);
            for (Listener listener : listeners) {
                clean &= join(listener.hangUp(deadline));
            }
            release();
            stoppedCleanly = clean;
        }
        return stoppedCleanly;
    }

    private Stream<Listener> listeners(ServerConfig config, SocketAddress address, Consumer<Exchange> handler) {
        return Stream.generate(() -> new Listener(address, handler, entrance::newAuthenticator, engine)
                .securedBy(config.exposure().tls())
                .watchedBy(monitor));
    }

    /** Listeners that give the same {@code id} with port 0 share one free port. */
    private static SocketAddress address(InetAddress host, int port, int id) {
        return port == 0
                ? SocketAddress.sharedRandomPort(id, host.getHostAddress())
                : SocketAddress.inetSocketAddress(port, host.getHostAddress());
    }

    private void bind(List<Listener> ofOnePort, String host, int port) {
        try {
            ofOnePort.forEach(listener -> join(vertx.deployVerticle(listener)));
        } catch (CompletionException failure) {
            if (failure.getCause() instanceof IOException refusal) {
                throw GraphException.invalidInput(
                        "cannot listen on %s:%d: %s".formatted(host, port, refusal.getMessage()));
            }
            throw failure;
        }
        ofOnePort.getFirst().watchCertificate();
    }

    private Subject subject() {
        return new Subject(
                engine,
                store == null ? null : store.traffic(),
                lifecycle::openGraphs,
                () -> lifecycle.readiness().blocked(),
                () -> lifecycle.readiness().isReady(),
                () -> listeners.stream().mapToInt(Listener::connectionCount).sum());
    }

    private void release() {
        if (store != null) {
            store.close();
        }
        entrance.close();
        join(vertx.close());
        monitor.close();
        engine.close();
    }

    private static <T> T join(Future<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }

    private static InetAddress resolve(String host) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw GraphException.invalidInput(
                    "cannot listen on '" + host + "', which is not an address or a known name");
        }
    }
}
