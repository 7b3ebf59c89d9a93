package omnigraph.dataplane;

import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.util.function.Consumer;
import omnigraph.async.Chunks;
import omnigraph.async.Engine;
import omnigraph.async.Tasks;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.dataplane.oidc.Identity;
import omnigraph.dataplane.oidc.Issuer;
import omnigraph.dataplane.oidc.JwtVerifier;
import org.jspecify.annotations.Nullable;

/** What comes before the {@link Pipeline}: the rules for browsers, and the wait for a new token to be verified. */
final class Entrance implements AutoCloseable {
    private final Consumer<Exchange> pipeline;
    private final Credentials credentials;
    private final Cors cors;
    private final @Nullable BrowserGuard guard;
    private final McpGuard mcpGuard;
    private final @Nullable JwtVerifier jwts;
    private final @Nullable Routes metadata;

    Entrance(Vertx vertx, ServerConfig config, Engine engine, Consumer<Exchange> pipeline) {
        this.pipeline = pipeline;
        credentials = config.credentials();
        cors = new Cors(config.exposure().origins());
        guard = credentials.isOpen()
                ? new BrowserGuard(config.host(), config.exposure().hosts())
                : null;
        mcpGuard = McpGuard.of(config);
        Issuer issuer = credentials.issuer();
        jwts = issuer == null ? null : new JwtVerifier(vertx, issuer, engine);
        metadata = issuer == null ? null : new ResourceMetadata(issuer).routes();
    }

    /** Blocks while the issuer's keys are first fetched. */
    void open() {
        if (guard != null && cors.admitsEveryPage()) {
            throw GraphException.invalidInput(
                    "without tokens, the origin '*' would let every web page read and write; list each origin");
        }
        if (jwts != null) {
            jwts.start();
        }
    }

    Authenticator newAuthenticator() {
        return new Authenticator(credentials, jwts);
    }

    /** For the port of Arrow Flight, where nothing else is served. */
    void handleFlight(Exchange exchange) {
        if (!Grpc.isCall(exchange.request())) {
            throw new GraphException(ErrorCode.UNSUPPORTED_MEDIA_TYPE, "this port speaks only Arrow Flight, over gRPC");
        }
        exchange.speakGrpc();
        if (guard != null) {
            guard.check(exchange.request(), false);
        }
        enter(exchange);
    }

    void handle(Exchange exchange) {
        HttpServerRequest request = exchange.request();
        boolean fromListedPage = cors.admit(request);
        if (McpRoute.PATH.equals(request.path())) {
            exchange.response().headers().remove(Contract.HEADER);
            mcpGuard.check(request, fromListedPage);
        } else if (guard != null) {
            guard.check(request, fromListedPage);
        }
        if (cors.answerPreflight(request, fromListedPage)) {
            return;
        }
        String path = String.valueOf(request.path());
        if (metadata != null && path.startsWith(ResourceMetadata.PATH)) {
            metadata.dispatch(path, exchange);
            return;
        }
        enter(exchange);
    }

    private void enter(Exchange exchange) {
        try {
            pipeline.accept(exchange);
        } catch (Authenticator.Unverified unverified) {
            await(exchange, unverified.verification);
        }
    }

    @Override
    public void close() {
        if (jwts != null) {
            jwts.close();
        }
    }

    private void await(Exchange exchange, Uni<Identity> verification) {
        // No route has yet asked for the body, so only its first pieces are read. Unproven callers are one actor.
        long memory = Chunks.memoryToDrain(exchange.body().declaredLength());
        Uni<Identity> admitted = Tasks.admitted(
                exchange.engine().admission().ingress(), JwtVerifier.ACTOR_PREFIX, memory, () -> verification);
        exchange.onNextFailure(failure -> refuse(exchange, failure));
        exchange.after(admitted.subscribeAsCompletionStage(), identity -> {
            exchange.caller().identifyAs(identity);
            pipeline.accept(exchange);
        });
    }

    private void refuse(Exchange exchange, Throwable failure) {
        if (failure instanceof GraphException refusal && refusal.code() == ErrorCode.UNAUTHENTICATED) {
            newAuthenticator().challenge(exchange.request(), true);
        }
        exchange.fail(failure);
    }
}
