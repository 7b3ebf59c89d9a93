package omnigraph.dataplane;

import io.netty.channel.Channel;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.net.SocketAddress;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import omnigraph.admission.Deadline;
import omnigraph.admission.Limit;
import omnigraph.async.Engine;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.monitor.Monitor;
import omnigraph.dataplane.monitor.RequestIds;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One event loop's share of the server's connections. */
final class Listener extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final int SWEEP_MILLIS = 1_000;
    private static final int QUIET_POLL_MILLIS = 10;
    private static final int HEAD_MAX_BYTES = 16 << 10;
    private static final int BODY_PIECE_BYTES = 64 << 10;

    /** What a gRPC upload may send ahead of its reader. Admission reserves twice this for each. */
    private static final int UPLOAD_WINDOW_BYTES = 1 << 20;

    /** So many can wait with a full window before they hold up the other calls on their connection. */
    private static final int UPLOADS_OF_A_CONNECTION = 4;

    /** Thousands of clients may connect at once. The kernel lowers this to its own limit. */
    private static final int ACCEPT_BACKLOG = 16_384;

    private final SocketAddress address;
    private final Consumer<Exchange> pipeline;
    private final Supplier<Authenticator> authenticators;
    private final Engine engine;
    private final Crowd crowd;
    private final IdentityHashMap<HttpConnection, Connection> connections = new IdentityHashMap<>();
    private final RequestIds requestIds = new RequestIds();
    private @Nullable Tls tls;
    private volatile @Nullable TlsRenewal renewal;
    private Monitor monitor = new Monitor();
    private volatile int port;
    private volatile int connectionCount;

    /** The listening socket, which all loops share. Vert.x would close it only together with its idle connections. */
    private @Nullable Channel acceptor;

    private boolean keepsAlive = true;
    private boolean isForGrpc;

    Listener(
            SocketAddress address, Consumer<Exchange> pipeline, Supplier<Authenticator> authenticators, Engine engine) {
        this.address = address;
        this.pipeline = pipeline;
        this.authenticators = authenticators;
        this.engine = engine;
        crowd = new Crowd(engine.limits(), Runtime.getRuntime().availableProcessors());
    }

    /** Call it before deploying. Null is for plain HTTP. */
    Listener securedBy(@Nullable Tls files) {
        tls = files;
        return this;
    }

    /** Call it before deploying. */
    Listener watchedBy(Monitor observers) {
        monitor = observers;
        return this;
    }

    /** Call it before deploying. It then speaks HTTP/2 even without TLS. */
    Listener forGrpc() {
        isForGrpc = true;
        return this;
    }

    @Override
    public Future<?> start() {
        var loop = new Loop((ContextInternal) context);
        vertx.setPeriodic(SWEEP_MILLIS, _ -> sweep(loop));
        HttpServerOptions options = options();
        if (tls != null || isForGrpc) {
            allowHttp2(options);
        }
        if (tls != null) {
            options.setSsl(true).setUseAlpn(true).setKeyCertOptions(tls.load(vertx));
        }
        return vertx.createHttpServer(options)
                .exceptionHandler(failure -> LOG.debug("A handshake failed", failure))
                .connectionHandler(http -> accept(http, loop))
                .requestHandler(request -> serve(request, loop, pipeline))
                .invalidRequestHandler(request -> serve(request, loop, Listener::refuseMalformed))
                .listen(address)
                .onSuccess(server -> {
                    port = server.actualPort();
                    if (tls != null) {
                        renewal = new TlsRenewal(vertx, tls, server, options.getSslOptions());
                    }
                });
    }

    /** The listeners of a port share one certificate, so one of them does this for all. */
    void watchCertificate() {
        if (renewal != null) {
            renewal.watch();
        }
    }

    int port() {
        return port;
    }

    int connectionCount() {
        return connectionCount;
    }

    /** From now on each answer asks its client to close, since a close of ours could cross the next request. */
    void endKeepAlive() {
        context.runOnContext(_ -> {
            keepsAlive = false;
            open().forEach(Connection::endKeepAlive);
        });
    }

    /** Accepts no more connections, and waits for the open ones to end. At the deadline each is closed once it is idle. */
    Future<Void> closePort(Deadline deadline) {
        Promise<Void> finished = Promise.promise();
        context.runOnContext(_ -> {
            if (acceptor != null) {
                var _ = acceptor.close();
            }
            open().forEach(Connection::refuseNewStreams);
            awaitLeavers(deadline, finished);
        });
        return finished.future();
    }

    private void awaitLeavers(Deadline deadline, Promise<Void> finished) {
        if (connections.isEmpty() || deadline.hasPassed()) {
            open().forEach(Connection::closeOnceIdle);
            finished.complete();
        } else {
            vertx.setTimer(QUIET_POLL_MILLIS, _ -> awaitLeavers(deadline, finished));
        }
    }

    /** Closes every connection once all answers have gone out. The result is false if the deadline came first. */
    Future<Boolean> hangUp(Deadline deadline) {
        Promise<Boolean> finished = Promise.promise();
        context.runOnContext(_ -> hangUp(deadline, finished));
        return finished.future();
    }

    private void hangUp(Deadline deadline, Promise<Boolean> finished) {
        boolean quiet = connections.values().stream().noneMatch(Connection::isBusy);
        if (quiet) {
            open().forEach(Connection::askToLeave);
        }
        if ((quiet && open().stream().noneMatch(Connection::isLeaving)) || deadline.hasPassed()) {
            open().stream().filter(Connection::isBusy).forEach(Connection::abort);
            open().forEach(Connection::closeNow);
            finished.complete(quiet);
        } else {
            vertx.setTimer(QUIET_POLL_MILLIS, _ -> hangUp(deadline, finished));
        }
    }

    private void sweep(Loop loop) {
        loop.beginSecond();
        open().forEach(connection -> connection.sweep(engine.limits()));
    }

    private void accept(HttpConnection http, Loop loop) {
        crowd.makeRoomAmong(connections.values());
        connections.put(http, new Connection(http, authenticators.get(), loop.turns));
        connectionCount = connections.size();
        acceptor = ((ConnectionBase) http).channel().parent();
        http.closeHandler(_ -> {
            connections.remove(http);
            connectionCount = connections.size();
        });
        http.exceptionHandler(failure -> LOG.debug("The connection from {} broke", http.remoteAddress(), failure));
    }

    private void serve(HttpServerRequest request, Loop loop, Consumer<Exchange> handler) {
        Connection connection = connections.get(request.connection());
        if (connection == null) {
            // Pipelined behind another request by a client that has since left.
            return;
        }
        var exchange = new Exchange(request, connection, loop, engine, monitor.begin(request, requestIds));
        connection.begin(exchange);
        if (!keepsAlive) {
            connection.endKeepAlive();
        }
        try {
            handler.accept(exchange);
        } catch (Throwable failure) {
            exchange.fail(failure);
        }
    }

    /** A copy, since closing one removes it. */
    private List<Connection> open() {
        return List.copyOf(connections.values());
    }

    private static void refuseMalformed(Exchange exchange) {
        throw GraphException.invalidInput("the request is not valid HTTP: "
                + exchange.request().decoderResult().cause().getMessage());
    }

    /** Each feature that is off is also a handler fewer between the socket and the route. */
    private static HttpServerOptions options() {
        return new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setPerFrameWebSocketCompressionSupported(false)
                .setPerMessageWebSocketCompressionSupported(false)
                .setMaxInitialLineLength(HEAD_MAX_BYTES)
                .setMaxHeaderSize(HEAD_MAX_BYTES)
                .setMaxChunkSize(BODY_PIECE_BYTES)
                .setAcceptBacklog(ACCEPT_BACKLOG);
    }

    private void allowHttp2(HttpServerOptions options) {
        options.getInitialSettings().setMaxHeaderListSize(HEAD_MAX_BYTES);
        // Vert.x shows us an HTTP/2 connection only after its preface. This times it until Connection takes over.
        options.setWriteIdleTimeout((int) engine.limits().get(Limit.KEEP_ALIVE_SECONDS));
        if (isForGrpc) {
            options.setHttp2ClearTextEnabled(tls == null)
                    .setHttp2ConnectionWindowSize(UPLOADS_OF_A_CONNECTION * UPLOAD_WINDOW_BYTES);
            options.getInitialSettings()
                    .setInitialWindowSize(UPLOAD_WINDOW_BYTES)
                    .setMaxFrameSize(BODY_PIECE_BYTES);
        }
    }
}
