package omnigraph.dataplane;

import io.vertx.core.http.HttpServerRequest;
import java.util.Objects;
import omnigraph.dataplane.oidc.Identity;
import org.jspecify.annotations.Nullable;

/** Who sent one request: the holder of a token or of a signed URL, or nobody in open mode. */
final class Caller {
    private final Exchange exchange;
    private final Authenticator authenticator;
    private @Nullable Identity identity;
    private @Nullable String actor;
    private @Nullable BlobGrant grant;

    Caller(Exchange exchange, Authenticator authenticator) {
        this.exchange = exchange;
        this.authenticator = authenticator;
    }

    /** May unwind to the {@link Entrance}, which then runs the request again. So nothing before it may have an effect. */
    void authenticate() {
        HttpServerRequest request = exchange.request();
        if (UrlSigner.covers(String.valueOf(request.path()))) {
            grant = signer().verify(exchange);
            actor = grant.actor();
        } else if (identity == null) {
            identifyAs(authenticator.identify(request));
        }
    }

    UrlSigner signer() {
        return authenticator.signer();
    }

    /** Only for the request of a signed URL. */
    BlobGrant grant() {
        return Objects.requireNonNull(grant);
    }

    void identifyAs(@Nullable Identity caller) {
        identity = caller;
        actor = caller == null ? null : caller.actor();
    }

    /** Whether the credential would still be accepted, for an answer that has no end of its own. */
    boolean credentialHolds() {
        return identity == null || identity.holds();
    }

    @Nullable
    String actor() {
        return actor;
    }

    @Nullable
    String clientId() {
        return identity == null ? null : identity.clientId();
    }
}
