package omnigraph.graph.embed;

import com.google.common.primitives.Ints;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The providers that a process may call, by what its environment says. A key alone names none. */
public final class Embedders {
    static final String PREFIX = "OMNIGRAPH_EMBED_";
    private static final String MOCK = "OMNIGRAPH_EMBEDDINGS_MOCK";
    private static final String KEY = PREFIX + "API_KEY";

    public static final Embedders NONE = new Embedders(Map.of());

    private record Profile(Provider provider, @Nullable String keyVariable) {}

    private final Map<String, String> environment;
    private final CallLimits limits;
    private final AllowedProviders allowed;
    private final Embedder byDefault;
    private final Map<Profile, Embedder> ofProfiles = new ConcurrentHashMap<>();

    /** Fails if a variable is malformed, or if the provider that they name lacks its key. */
    public Embedders(Map<String, String> environment) {
        this.environment = environment;
        CallLimits usual = CallLimits.DEFAULTS;
        limits = new CallLimits(
                millis("DEADLINE_MS", usual.deadline()),
                millis("TIMEOUT_MS", usual.timeout()),
                number("RETRY_ATTEMPTS", usual.attempts()),
                millis("RETRY_BACKOFF_MS", usual.backoff()),
                number("CONCURRENCY", usual.concurrency()),
                number("WAITING_MAX", usual.waiting()));
        allowed = AllowedProviders.parse(value(AllowedProviders.VARIABLE));
        try {
            byDefault = named();
        } catch (GraphException failure) {
            throw failure.at(PREFIX + "*");
        }
    }

    /** For a graph that has no profile. */
    public Embedder byDefault() {
        return byDefault;
    }

    /** For a cluster's profile. One that may not be called, or lacks its key, fails only what needs a vector. */
    public Embedder forProfile(Provider provider, @Nullable String keyVariable) {
        return ofProfiles.computeIfAbsent(new Profile(provider, keyVariable), _ -> {
            if (provider.kind() == Provider.Kind.MOCK || forcesMock()) {
                return mockOf(provider.model());
            }
            try {
                allowed.check(provider, keyVariable);
                if (keyVariable == null && provider.isHosted()) {
                    throw GraphException.invalidInput("its profile has no api_key");
                }
                return Embedder.of(provider, keyVariable == null ? null : required(keyVariable), limits);
            } catch (GraphException refusal) {
                LoggerFactory.getLogger(Embedders.class)
                        .warn(
                                "The embedding provider at {} cannot be used: {}",
                                provider.baseUrl(),
                                refusal.getMessage());
                return Embedder.unusable(provider, refusal.getMessage());
            }
        });
    }

    private Embedder named() {
        String kind = value(PREFIX + "PROVIDER");
        String baseUrl = value(PREFIX + "BASE_URL");
        String model = value(PREFIX + "MODEL");
        if (forcesMock()) {
            return mockOf(model);
        }
        if (kind == null && baseUrl == null) {
            if (model != null) {
                throw GraphException.invalidInput("a MODEL needs a PROVIDER or a BASE_URL");
            }
            return Embedder.NONE;
        }
        Provider provider = Provider.of(kind, baseUrl, model);
        return Embedder.of(provider, keyFor(provider), limits);
    }

    private @Nullable String keyFor(Provider provider) {
        if (value(KEY) != null || provider.kind() == Provider.Kind.MOCK) {
            return value(KEY);
        }
        if (provider.isHosted()) {
            return required(provider.kind().keyVariable);
        }
        // Another URL is a proxy of the vendor that the kind names, but OpenRouter's key is for OpenRouter alone.
        return provider.kind() == Provider.Kind.OPENAI_COMPATIBLE ? null : value(provider.kind().keyVariable);
    }

    private Embedder mockOf(@Nullable String model) {
        return Embedder.of(Provider.of("mock", null, model), null, limits);
    }

    private boolean forcesMock() {
        String value = value(MOCK);
        if (value != null && !List.of("1", "true", "0", "false").contains(value)) {
            throw GraphException.invalidInput(MOCK + " must be 1, true, 0 or false");
        }
        return "1".equals(value) || "true".equals(value);
    }

    private String required(String variable) {
        String key = value(variable);
        if (key == null) {
            throw GraphException.invalidInput("the variable %s holds no API key".formatted(variable));
        }
        return key;
    }

    private Duration millis(String name, Duration usual) {
        return Duration.ofMillis(number(name, Math.toIntExact(usual.toMillis())));
    }

    private int number(String name, int usual) {
        String text = value(PREFIX + name);
        Integer number = text == null ? Integer.valueOf(usual) : Ints.tryParse(text);
        if (number == null || number < 1) {
            throw GraphException.invalidInput(
                    "%s must be a whole number above zero, not '%s'".formatted(PREFIX + name, text));
        }
        return number;
    }

    /** A secret that came from a file often ends in a line break. */
    private @Nullable String value(String variable) {
        String value = environment.getOrDefault(variable, "").strip();
        return value.isEmpty() ? null : value;
    }
}
