package omnigraph.storage.cloud;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.FailureClass;
import org.jspecify.annotations.Nullable;

/** Cloud settings under the names of their environment variables. No error repeats a value. */
record Settings(Map<String, String> values) {
    static final String TIMEOUT = "OMNIGRAPH_STORE_TIMEOUT_MS";
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

    static GraphException wrong(String message) {
        return FailureClass.CONFIGURATION.failure(message, null);
    }

    /** Only then may the identity of the user or the machine stand in for missing credentials. */
    boolean areOfThisProcess() {
        return values.equals(System.getenv());
    }

    /** The value of the first name that has one. */
    @Nullable
    String find(String... names) {
        for (String name : names) {
            String value = values.getOrDefault(name, "").strip();
            if (!value.isEmpty()) {
                return value;
            }
        }
        return null;
    }

    String require(String... names) {
        String value = find(names);
        if (value == null) {
            throw wrong(names[0] + " is not set");
        }
        return value;
    }

    boolean flag(String name) {
        String value = find(name);
        return switch (value == null ? "false" : value.toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw wrong(name + " must be true or false");
        };
    }

    /** An address without a final slash. {@code allowHttp} names the flag that permits plain HTTP. */
    @Nullable
    URI endpoint(String allowHttp, String... names) {
        for (String name : names) {
            String value = find(name);
            if (value != null) {
                URI uri = address(name, value);
                if (uri.getScheme().equals("http") && !flag(allowHttp)) {
                    throw wrong("%s is plain HTTP, which needs %s=true".formatted(name, allowHttp));
                }
                return uri;
            }
        }
        return null;
    }

    /** The longest that a store may be silent during a request. */
    Duration timeout() {
        String value = find(TIMEOUT);
        if (value != null && !value.matches("[1-9][0-9]{0,6}")) {
            throw wrong(TIMEOUT + " must be a whole number of milliseconds from 1 to 9999999");
        }
        return value == null ? DEFAULT_TIMEOUT : Duration.ofMillis(Long.parseLong(value));
    }

    static URI address(String name, String value) {
        try {
            URI uri = new URI(value.replaceFirst("/+$", ""));
            if (value.matches("https?://[^@?#]+") && uri.getHost() != null) {
                return uri;
            }
        } catch (URISyntaxException _) {
            // Its message holds the value.
        }
        throw wrong(name + " must be an http:// or https:// address without a user or a query");
    }

    @Override
    public String toString() {
        return "cloud settings";
    }
}
