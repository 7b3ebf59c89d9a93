package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.HEAD;
import static io.vertx.core.http.HttpMethod.POST;

import com.google.common.primitives.Longs;
import io.vertx.core.http.HttpHeaders;
import java.time.Instant;
import java.util.Map;
import omnigraph.admission.Limit;
import omnigraph.async.blob.BlobOperations;
import omnigraph.async.blob.OpenBlob;
import omnigraph.async.wire.Target;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.stream.BlobResponse;
import omnigraph.stream.Caching;
import org.jspecify.annotations.Nullable;

/** The routes that give out signed URLs, and that those lead to. */
record SignedBlobRoutes(BlobOperations blobs) {
    private static final long DEFAULT_SECONDS = 900;

    void addTo(Routes routes) {
        routes.add(POST, "/blob/sign", exchange -> exchange.admit(() -> sign(exchange)))
                .add(GET, UrlSigner.PATH, this::read)
                .add(HEAD, UrlSigner.PATH, this::read);
    }

    private void sign(Exchange exchange) {
        Map<String, String> given =
                exchange.parameters("entity", "type", "id", "property", "branch", "snapshot", "expires_in");
        BlobSelector cell = BlobRoutes.selector(given);
        Target target = Target.of(given.get("branch"), given.get("snapshot"));
        long seconds =
                lifetime(given.get("expires_in"), exchange.engine().limits().get(Limit.SIGNED_URL_MAX_SECONDS));
        exchange.respond(blobs.open(exchange.actor(), target, cell), blob -> {
            String branch = target instanceof Target.Head(String name) ? name : null;
            long expires = exchange.caller().signer().nowSeconds() + seconds;
            answer(
                    exchange,
                    blob,
                    new BlobGrant(exchange.graphId(), cell, blob.commitId(), branch, exchange.actor(), expires));
        });
    }

    private static void answer(Exchange exchange, OpenBlob blob, BlobGrant grant) {
        if (blob.value() instanceof BlobValue.External) {
            throw GraphException.invalidInput("the graph holds only a reference to this Blob, which it cannot sign");
        }
        String url = exchange.caller().signer().sign(grant);
        exchange.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        exchange.json(json -> {
            json.writeStringField("url", url);
            json.writeStringField(
                    "expires_at", Instant.ofEpochSecond(grant.expires()).toString());
            json.writeStringField("snapshot", grant.commitId());
        });
    }

    private void read(Exchange exchange) {
        BlobGrant grant = exchange.caller().grant();
        String branch = grant.branch();
        Caching caching =
                Caching.signed(grant.expires() - exchange.caller().signer().nowSeconds());
        exchange.respond(
                branch == null
                        ? blobs.open(grant.actor(), new Target.Pinned(grant.commitId()), grant.cell())
                        : blobs.openFormerHead(grant.actor(), branch, grant.commitId(), grant.cell()),
                blob -> BlobResponse.send(exchange.request(), blob, caching).onFailure(exchange::fail));
    }

    private static long lifetime(@Nullable String asked, long most) {
        if (asked == null) {
            return Math.min(DEFAULT_SECONDS, most);
        }
        Long seconds = Longs.tryParse(asked);
        if (seconds == null || seconds < 1 || seconds > most) {
            throw GraphException.invalidInput(
                    "expires_in is a number of seconds from 1 to %d, which is signed_url_max_seconds".formatted(most));
        }
        return seconds;
    }
}
