package omnigraph.dataplane.oidc;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import omnigraph.compiler.error.GraphException;

/** Reads an issuer's key set, blocking. What may mend by itself is an IOException; a wrong answer is INVALID_INPUT. */
final class KeySource implements AutoCloseable {
    private static final String DISCOVERY = "/.well-known/openid-configuration";
    private static final int DOCUMENT_MAX_BYTES = 1 << 20;

    private final Issuer issuer;
    private final Duration timeout;
    private final HttpClient http;

    KeySource(Issuer issuer, Duration timeout) {
        this.issuer = issuer;
        this.timeout = timeout;
        http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    List<JsonObject> fetch() throws IOException, InterruptedException {
        String place = issuer.keySet() == null ? discover() : issuer.keySet();
        JsonObject set = Issuer.isUrl(place) ? get(place) : read(place);
        if (!(set.getValue("keys") instanceof JsonArray keys)) {
            throw GraphException.invalidInput(place + " is not a JSON Web Key Set: it has no list 'keys'");
        }
        return keys.stream()
                .filter(JsonObject.class::isInstance)
                .map(JsonObject.class::cast)
                .toList();
    }

    @Override
    public void close() {
        http.shutdownNow();
    }

    /** Asked each time, since an issuer may move its keys. */
    private String discover() throws IOException, InterruptedException {
        String place = issuer.url().replaceFirst("/$", "") + DISCOVERY;
        JsonObject metadata = get(place);
        if (!issuer.url().equals(metadata.getValue("issuer"))) {
            throw GraphException.invalidInput("%s describes the issuer '%s', which is not exactly '%s'"
                    .formatted(place, metadata.getValue("issuer"), issuer.url()));
        }
        if (!(metadata.getValue("jwks_uri") instanceof String keySet)) {
            throw GraphException.invalidInput(place + " has no 'jwks_uri'");
        }
        return Issuer.requireSecure(keySet, "the issuer's jwks_uri").toString();
    }

    private JsonObject get(String url) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(URI.create(url))
                .header("Accept", "application/json")
                .build();
        var pending = http.sendAsync(request, BodyHandlers.limiting(BodyHandlers.ofByteArray(), DOCUMENT_MAX_BYTES));
        HttpResponse<byte[]> response;
        try {
            // A request's own timeout would not cover its body.
            response = pending.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw new IOException("cannot fetch " + url + ": " + e.getCause(), e);
        } catch (TimeoutException e) {
            throw new IOException(url + " did not answer in " + timeout.toSeconds() + " s", e);
        } finally {
            pending.cancel(true);
        }
        int status = response.statusCode();
        if (status >= 500 || status == 429) {
            throw new IOException(url + " answered " + status);
        }
        if (status != 200) {
            throw GraphException.invalidInput(url + " answered " + status + ", not 200");
        }
        return parse(response.body(), url);
    }

    private static JsonObject read(String file) {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            return parse(in.readNBytes(DOCUMENT_MAX_BYTES), file);
        } catch (IOException e) {
            throw GraphException.invalidInput("cannot read the key set " + file + ": " + e);
        }
    }

    private static JsonObject parse(byte[] json, String place) {
        try {
            if (Buffer.buffer(json).toJsonValue() instanceof JsonObject object) {
                return object;
            }
        } catch (DecodeException _) {
            // Its message would quote the text, which may be a secret named by mistake.
        }
        throw GraphException.invalidInput(place + " does not hold a JSON object of at most 1 MiB");
    }
}
