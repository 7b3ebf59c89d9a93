package omnigraph.storage.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.hc.client5.http.utils.DateUtils;

/** Authorizes with the account's key, a shared access signature or an Entra token: the first that is set. */
final class AzureSigner implements Signer {
    static final String ALLOW_HTTP = "AZURE_ALLOW_HTTP";
    private static final String ACCOUNT = "AZURE_STORAGE_ACCOUNT_NAME";
    private static final String KEY = "AZURE_STORAGE_ACCOUNT_KEY";
    private static final String SAS = "AZURE_STORAGE_SAS_TOKEN";
    private static final String ENDPOINT = "AZURE_STORAGE_ENDPOINT";
    private static final String API_VERSION = "2023-11-03";

    private static final Map<String, String> CONNECTION_FIELDS =
            Map.of("AccountName", ACCOUNT, "AccountKey", KEY, "SharedAccessSignature", SAS, "BlobEndpoint", ENDPOINT);

    /** In the order in which Shared Key signs them. */
    private static final List<String> STANDARD_HEADERS = List.of(
            "content-encoding",
            "content-language",
            "content-length",
            "content-md5",
            "content-type",
            "date",
            "if-modified-since",
            "if-match",
            "if-none-match",
            "if-unmodified-since",
            "range");

    private sealed interface Credential {}

    private record SharedKey(String account, SecretKeySpec key) implements Credential {}

    private record Signature(String query) implements Credential {}

    private record Bearer(EntraTokens tokens) implements Credential {}

    private final String address;
    private final Credential credential;

    AzureSigner(String container, Settings given) {
        Settings settings = withConnectionString(given);
        URI endpoint = settings.endpoint(ALLOW_HTTP, ENDPOINT);
        if (endpoint == null) {
            endpoint = Settings.address(
                    "the endpoint of " + ACCOUNT, "https://%s.blob.core.windows.net".formatted(account(settings)));
        }
        address = endpoint + "/" + container;
        credential = credential(settings);
    }

    @Override
    public Signed sign(Call call) {
        URI uri = URI.create(address + call.pathAndQuery());
        SortedMap<String, String> headers = new TreeMap<>(call.headers);
        headers.put("x-ms-version", API_VERSION);
        headers.put("x-ms-date", DateUtils.formatStandardDate(Instant.now()));
        switch (credential) {
            case Signature(String query) -> uri = URI.create(uri + (call.query.isEmpty() ? "?" : "&") + query);
            case Bearer(EntraTokens tokens) -> headers.put("authorization", "Bearer " + tokens.current());
            case SharedKey(String account, SecretKeySpec key) ->
                headers.put(
                        "authorization",
                        "SharedKey %s:%s"
                                .formatted(account, hmac(key, textToSign(call, headers, account + uri.getRawPath()))));
        }
        return new Signed(uri, headers);
    }

    static String hmac(SecretKeySpec key, String text) {
        try {
            Mac mac = Mac.getInstance(key.getAlgorithm());
            mac.init(key);
            return Base64.getEncoder().encodeToString(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String textToSign(Call call, SortedMap<String, String> headers, String resource) {
        String length = call.body == null || call.body.length() == 0 ? "" : Long.toString(call.body.length());
        StringBuilder text = new StringBuilder(call.method).append('\n');
        for (String name : STANDARD_HEADERS) {
            text.append(name.equals("content-length") ? length : headers.getOrDefault(name, ""))
                    .append('\n');
        }
        headers.tailMap("x-ms-").forEach((name, value) -> text.append(name + ":" + value + "\n"));
        text.append('/').append(resource);
        call.query.forEach((name, value) -> text.append("\n" + name + ":" + value));
        return text.toString();
    }

    private static String account(Settings settings) {
        return settings.require(ACCOUNT, "AZURE_STORAGE_ACCOUNT");
    }

    private static Credential credential(Settings settings) {
        String key = settings.find(KEY, "AZURE_STORAGE_KEY");
        String signature = settings.find(SAS);
        if (key != null) {
            try {
                return new SharedKey(
                        account(settings), new SecretKeySpec(Base64.getDecoder().decode(key), "HmacSHA256"));
            } catch (IllegalArgumentException _) {
                throw Settings.wrong(KEY + " is not base64");
            }
        }
        if (signature == null) {
            return new Bearer(new EntraTokens(settings));
        }
        if (!signature.matches("\\??([\\w.~=&:/+,-]|%\\p{XDigit}{2})++")) {
            throw Settings.wrong(SAS + " is not the query of a URL");
        }
        return new Signature(signature.replace("?", ""));
    }

    /** The fields of a connection string stand in for the settings that are not set. */
    private static Settings withConnectionString(Settings settings) {
        String text = settings.find("AZURE_STORAGE_CONNECTION_STRING");
        if (text == null) {
            return settings;
        }
        Map<String, String> fields = new HashMap<>();
        for (String field : text.split(";", -1)) {
            String[] pair = field.split("=", 2);
            if (pair.length == 2) {
                fields.put(pair[0].strip(), pair[1]);
            }
        }
        if (fields.containsKey("EndpointSuffix") && fields.containsKey("AccountName")) {
            fields.putIfAbsent(
                    "BlobEndpoint",
                    "https://%s.blob.%s".formatted(fields.get("AccountName"), fields.get("EndpointSuffix")));
        }
        Map<String, String> values = new HashMap<>(settings.values());
        CONNECTION_FIELDS.forEach((field, name) -> {
            if (settings.find(name) == null) {
                values.put(name, fields.getOrDefault(field, ""));
            }
        });
        return new Settings(values);
    }
}
