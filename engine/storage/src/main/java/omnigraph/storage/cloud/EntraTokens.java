package omnigraph.storage.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.FailureClass;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Access tokens for Azure Storage, of a workload identity, a service principal or a managed identity. */
final class EntraTokens {
    private static final Logger LOG = LoggerFactory.getLogger(EntraTokens.class);
    private static final String RESOURCE = "https://storage.azure.com/";
    private static final String[] CLIENT_ID = {"AZURE_STORAGE_CLIENT_ID", "AZURE_CLIENT_ID"};
    private static final String TOKEN_FILE = "AZURE_FEDERATED_TOKEN_FILE";
    private static final String SECRET = "AZURE_CLIENT_SECRET";
    private static final Duration PAUSE_AFTER_FAILED_RENEWAL = Duration.ofSeconds(10);

    private record Token(String text, Instant renewAt, Instant expiresAt) {}

    private final Settings settings;
    private final Supplier<Token> source;
    private final SharedAttempt<Token> fetch = new SharedAttempt<>();
    private final AtomicBoolean renewing = new AtomicBoolean();
    private volatile Token token = new Token("", Instant.MIN, Instant.MIN);

    EntraTokens(Settings settings) {
        this.settings = settings;
        this.source = settings.find(TOKEN_FILE, SECRET) != null ? ofApplication() : ofManagedIdentity();
    }

    /** Waits only if there is no valid token. One that is half spent is renewed in the background. */
    String current() {
        Token held = token;
        Instant now = Instant.now();
        if (!now.isBefore(held.expiresAt)) {
            return renew().text;
        }
        if (now.isAfter(held.renewAt) && renewing.compareAndSet(false, true)) {
            Thread.startVirtualThread(() -> renewAhead(held));
        }
        return held.text;
    }

    private Token renew() {
        return fetch.run(() -> token = source.get());
    }

    private void renewAhead(Token held) {
        try {
            renew();
        } catch (GraphException e) {
            LOG.warn("{}", e.getMessage());
            token = new Token(held.text, Instant.now().plus(PAUSE_AFTER_FAILED_RENEWAL), held.expiresAt);
        } finally {
            renewing.set(false);
        }
    }

    private Supplier<Token> ofApplication() {
        URI authority = settings.endpoint(AzureSigner.ALLOW_HTTP, "AZURE_AUTHORITY_HOST");
        URI uri = Settings.address(
                "the endpoint of AZURE_TENANT_ID",
                "%s/%s/oauth2/v2.0/token"
                        .formatted(
                                authority == null ? "https://login.microsoftonline.com" : authority,
                                settings.require("AZURE_TENANT_ID")));
        Map<String, String> common = Map.of(
                "grant_type",
                "client_credentials",
                "scope",
                RESOURCE + ".default",
                "client_id",
                settings.require(CLIENT_ID));
        return () -> {
            Map<String, String> form = new HashMap<>(common);
            form.putAll(proof());
            return request(
                    new Signer.Signed(uri, Map.of("content-type", "application/x-www-form-urlencoded")),
                    Body.of(Call.encode(form).getBytes(UTF_8)));
        };
    }

    /** Kubernetes replaces the file before it expires, so it is read each time. */
    private Map<String, String> proof() {
        String file = settings.find(TOKEN_FILE);
        try {
            return file == null
                    ? Map.of("client_secret", settings.require(SECRET))
                    : Map.of(
                            "client_assertion_type",
                            "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
                            "client_assertion",
                            Files.readString(Path.of(file)).strip());
        } catch (IOException e) {
            throw Settings.wrong("cannot read %s: %s".formatted(TOKEN_FILE, e));
        }
    }

    /** App Service and Container Apps name their endpoint; a virtual machine has the metadata service. */
    private Supplier<Token> ofManagedIdentity() {
        String endpoint = settings.find("IDENTITY_ENDPOINT");
        if (endpoint == null && !settings.areOfThisProcess()) {
            throw Settings.wrong("the settings hold no Azure credentials");
        }
        Map<String, String> query = new HashMap<>(Map.of("resource", RESOURCE));
        query.put("api-version", endpoint == null ? "2018-02-01" : "2019-08-01");
        String client = settings.find(CLIENT_ID);
        if (client != null) {
            query.put("client_id", client);
        }
        var request = endpoint == null
                ? new Signer.Signed(
                        URI.create("http://169.254.169.254/metadata/identity/oauth2/token?" + Call.encode(query)),
                        Map.of("metadata", "true"))
                : new Signer.Signed(
                        URI.create(Settings.address("IDENTITY_ENDPOINT", endpoint) + "?" + Call.encode(query)),
                        Map.of("x-identity-header", settings.require("IDENTITY_HEADER")));
        return () -> request(request, null);
    }

    private Token request(Signer.Signed request, @Nullable Body form) {
        String failed = "got no Azure token from " + request.uri().getHost() + ": ";
        Instant asked = Instant.now();
        Http.Response response;
        try {
            response =
                    Http.withTimeout(settings.timeout()).exchange(form == null ? "GET" : "POST", request, form, null);
        } catch (IOException e) {
            throw FailureClass.TRANSIENT.failure(failed + e.getMessage(), null);
        }
        Map<String, String> fields = fields(response.body());
        String text = fields.get("access_token");
        String lifetime = fields.getOrDefault("expires_in", "");
        String end = fields.getOrDefault("expires_on", "");
        if (response.status() != 200 || text == null || !(isSeconds(end) || isSeconds(lifetime))) {
            boolean passing = response.status() >= 500 || response.status() == 429;
            throw (passing ? FailureClass.TRANSIENT : FailureClass.CONFIGURATION)
                    .failure((failed + "it answered " + response.status() + " " + errorCode(fields)).strip(), null);
        }
        Duration left = isSeconds(end)
                ? Duration.between(asked, Instant.ofEpochSecond(Long.parseLong(end)))
                : Duration.ofSeconds(Long.parseLong(lifetime));
        return new Token(
                text,
                asked.plus(left.dividedBy(2)),
                asked.plus(left.multipliedBy(9).dividedBy(10)));
    }

    private static boolean isSeconds(String text) {
        return text.matches("[0-9]{1,11}");
    }

    private static String errorCode(Map<String, String> fields) {
        String code = fields.getOrDefault("error", "");
        return code.matches("\\w{1,64}") ? code : "";
    }

    /** The scalar members of a JSON object, as far as it is one. */
    private static Map<String, String> fields(byte[] json) {
        Map<String, String> fields = new HashMap<>();
        try (JsonParser parser = new JsonFactory().createParser(ObjectReadContext.empty(), json)) {
            parser.nextToken();
            while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
                String name = parser.currentName();
                if (parser.nextToken().isScalarValue()) {
                    fields.put(name, parser.getString());
                }
                parser.skipChildren();
            }
        } catch (JacksonException _) {
            // The caller reports what is missing. The parser's message could quote a token.
        }
        return fields;
    }
}
