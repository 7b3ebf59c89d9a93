package omnigraph.dataplane;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.ServerSSLOptions;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives new connections the certificate that is now in the files. While those are not a pair, the last one stays. */
final class TlsRenewal {
    private static final Logger LOG = LoggerFactory.getLogger(TlsRenewal.class);

    /** Polled, because a mounted secret changes by a link further up, which a watch on the files would miss. */
    static final int POLL_MILLIS = 1_000;

    private final Vertx vertx;
    private final Tls files;
    private final HttpServer server;
    private final ServerSSLOptions options;
    private @Nullable String complaint;

    /** @param options those that the server started with */
    TlsRenewal(Vertx vertx, Tls files, HttpServer server, ServerSSLOptions options) {
        this.vertx = vertx;
        this.files = files;
        this.server = server;
        this.options = options.copy();
    }

    void watch() {
        vertx.setTimer(
                POLL_MILLIS,
                _ -> vertx.executeBlocking(() -> files.reload(vertx, inUse()))
                        .compose(this::use)
                        .onComplete((_, failure) -> {
                            complain(failure);
                            watch();
                        }));
    }

    private PemKeyCertOptions inUse() {
        return (PemKeyCertOptions) options.getKeyCertOptions();
    }

    private Future<?> use(@Nullable PemKeyCertOptions renewed) {
        if (renewed == null) {
            return Future.succeededFuture();
        }
        return server.updateSSLOptions(options.copy().setKeyCertOptions(renewed), true)
                .onSuccess(_ -> {
                    options.setKeyCertOptions(renewed);
                    LOG.info("New connections get the new certificate in {}", files.certificate());
                });
    }

    private void complain(@Nullable Throwable failure) {
        String message = failure == null ? null : failure.getMessage();
        if (message != null && !Objects.equals(message, complaint)) {
            LOG.warn("The last certificate stays in use: {}", message);
        }
        complaint = message;
    }
}
