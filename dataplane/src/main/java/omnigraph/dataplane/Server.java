package omnigraph.dataplane;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import omnigraph.admission.Deadline;
import omnigraph.admission.Limit;
import omnigraph.async.Engine;
import omnigraph.cluster.Fleet;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** Serves graphs over HTTP, with one event loop for each core. */
public final class Server implements AutoCloseable {
    private final Engine engine;
    private final Pipeline pipeline;
    private final Entrance entrance;
    private final List<Listener> listeners;
    private final Vertx vertx;
    private @Nullable Boolean stoppedCleanly;

    private Server(ServerConfig config, @Nullable Fleet fleet) {
        config.graphs()
                .forEach(served -> served.graph().options().allowedBases().checkServable());
        InetAddress host = resolve(config.host());
        var address = config.port() == 0
                ? SocketAddress.sharedRandomPort(1, host.getHostAddress())
                : SocketAddress.inetSocketAddress(config.port(), host.getHostAddress());
        int cores = Runtime.getRuntime().availableProcessors();
        engine = new Engine(config.limits());
        pipeline = new Pipeline(config.graphs(), fleet, config.credentials(), engine);
        vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(cores)
                .setPreferNativeTransport(true)
                // Else Vert.x makes a cache folder that a killed process leaves behind.
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        entrance = new Entrance(vertx, config, engine, pipeline::handle);
        listeners = Stream.generate(() -> new Listener(address, entrance::handle, entrance::newAuthenticator, engine)
                        .securedBy(config.exposure().tls()))
                .limit(cores)
                .toList();
    }

    /** Returns once the server is listening. */
    public static Server start(ServerConfig config) {
        return start(config, null);
    }

    /** With a fleet, it serves that cluster's graphs in place of the configuration's. Its owner closes it after the server. */
    public static Server start(ServerConfig config, @Nullable Fleet fleet) {
        var server = new Server(config, fleet);
        try {
            server.entrance.open();
            server.listeners.forEach(listener -> join(server.vertx.deployVerticle(listener)));
            server.listeners.getFirst().watchCertificate();
            return server;
        } catch (RuntimeException failure) {
            server.release();
            if (failure instanceof CompletionException && failure.getCause() instanceof IOException refusal) {
                throw GraphException.invalidInput(
                        "cannot listen on %s:%d: %s".formatted(config.host(), config.port(), refusal.getMessage()));
            }
            throw failure;
        }
    }

    public int port() {
        return listeners.getFirst().port();
    }

    /**
     * Refuses new requests, lets admitted ones finish and their answers go out, then stops.
     *
     * @return false if {@code shutdown_grace_seconds} ran out first, so that some were cut off
     */
    public synchronized boolean shutdown() {
        if (stoppedCleanly == null) {
            Deadline deadline = Deadline.after(engine.limits().duration(Limit.SHUTDOWN_GRACE_SECONDS));
            pipeline.drain();
            boolean clean = engine.admission().drain(deadline);
            for (Listener listener : listeners) {
                clean &= join(listener.hangUp(deadline));
            }
            release();
            stoppedCleanly = clean;
        }
        return stoppedCleanly;
    }

    @Override
    public void close() {
        shutdown();
    }

    List<Routes.Route> routes() {
        return pipeline.routes();
    }

    Engine engine() {
        return engine;
    }

    private void release() {
        entrance.close();
        join(vertx.close());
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
