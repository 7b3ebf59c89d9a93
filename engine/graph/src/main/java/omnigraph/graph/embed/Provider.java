package omnigraph.graph.embed;

import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/**
 * Which model embeds, and where. It holds no secret.
 *
 * @param baseUrl with no slash at its end
 */
public record Provider(Kind kind, String baseUrl, String model) {

    public enum Kind {
        OPENAI_COMPATIBLE("https://openrouter.ai/api/v1", "openai/text-embedding-3-large", "OPENROUTER_API_KEY"),
        OPENAI("https://api.openai.com/v1", "text-embedding-3-large", "OPENAI_API_KEY"),
        GEMINI("https://generativelanguage.googleapis.com/v1beta", "gemini-embedding-2", "GEMINI_API_KEY"),
        MOCK("", "mock", "");

        private final String baseUrl;
        private final String model;
        final String keyVariable;

        Kind(String baseUrl, String model, String keyVariable) {
            this.baseUrl = baseUrl;
            this.model = model;
            this.keyVariable = keyVariable;
        }

        private static Kind named(String name) {
            return Stream.of(values())
                    .filter(kind -> kind.toString().equals(name))
                    .findFirst()
                    .orElseThrow(() -> GraphException.invalidInput("unknown kind '%s'; expected one of %s"
                            .formatted(
                                    name,
                                    Stream.of(values()).map(Kind::toString).collect(joining(", ")))));
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public Provider {
        baseUrl = kind == Kind.MOCK ? "" : checkedUrl(baseUrl);
        if (model.isBlank()) {
            throw GraphException.invalidInput("the model's name is blank");
        }
        // It becomes a part of the URL.
        if (kind == Kind.GEMINI && !model.matches("\\w[\\w.-]*")) {
            throw GraphException.invalidInput(
                    "'%s' is not a Gemini model's name, such as %s".formatted(model, Kind.GEMINI.model));
        }
    }

    /** Null stands for a default: {@code openai-compatible}, and the kind's own URL and model. */
    public static Provider of(@Nullable String kind, @Nullable String baseUrl, @Nullable String model) {
        Kind known = kind == null ? Kind.OPENAI_COMPATIBLE : Kind.named(kind);
        return new Provider(known, baseUrl == null ? known.baseUrl : baseUrl, model == null ? known.model : model);
    }

    /** Whether it is the public service of its kind. */
    boolean isHosted() {
        return baseUrl.equals(kind.baseUrl);
    }

    /** The refusal does not quote the URL, which may hold a password. */
    static String checkedUrl(String text) {
        var refusal = GraphException.invalidInput(
                "a base URL is http(s)://HOST[:PORT][/PATH], with no user, password, query or fragment");
        try {
            URI url = new URI(text);
            if (url.getHost() == null
                    || !Set.of("http", "https").contains(String.valueOf(url.getScheme()))
                    || url.getPort() > Character.MAX_VALUE
                    || url.getRawUserInfo() != null
                    || url.getRawQuery() != null
                    || url.getRawFragment() != null) {
                throw refusal;
            }
        } catch (URISyntaxException _) {
            throw refusal;
        }
        return text.replaceFirst("/+$", "");
    }
}
