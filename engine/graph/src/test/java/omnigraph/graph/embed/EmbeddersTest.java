package omnigraph.graph.embed;

import static omnigraph.graph.embed.Purpose.QUERY;
import static omnigraph.graph.embed.TestProvider.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Splitter;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the environments here, ~ stands for OMNIGRAPH_EMBED_, and URL for the test's own server. */
@Timeout(60)
class EmbeddersTest {
    private static final List<String> TEXT = List.of("a");

    @AutoClose
    final TestProvider provider = new TestProvider();

    @Test
    void aKeyAloneConfiguresNothing() {
        assertThat(given("OPENAI_API_KEY:k GEMINI_API_KEY:k OPENROUTER_API_KEY:k ~API_KEY:k")
                        .byDefault())
                .isSameAs(Embedder.NONE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ~BASE_URL:URL/ OPENAI_API_KEY:a OPENROUTER_API_KEY:b         |          | openai/text-embedding-3-large
        ~BASE_URL:URL ~API_KEY:c OPENROUTER_API_KEY:b ~MODEL:local   | Bearer c | local
        ~BASE_URL:URL ~PROVIDER:openai OPENAI_API_KEY:a              | Bearer a | text-embedding-3-large
        ~BASE_URL:URL ~PROVIDER:openai OPENAI_API_KEY:a ~API_KEY:c   | Bearer c | text-embedding-3-large
        """)
    void sendsOnlyAKeyThatIsMeantForTheProvider(String environment, String authorization, String model) {
        given(environment).byDefault().embed(TEXT, 2, QUERY);
        assertThat(provider.calls.getFirst().headers().getFirst("Authorization"))
                .isEqualTo(authorization);
        assertThat(provider.calls.getFirst().body().get("model").textValue()).isEqualTo(model);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ~PROVIDER:openai GEMINI_API_KEY:k           | OPENAI_API_KEY holds no API key
        ~PROVIDER:openai-compatible OPENAI_API_KEY:k | OPENROUTER_API_KEY holds no API key
        ~PROVIDER:opnai                             | expected one of openai-compatible, openai, gemini, mock
        ~MODEL:small                                | needs a PROVIDER
        ~BASE_URL:127.0.0.1/v1                      | a base URL is
        ~BASE_URL:URL?key=secret                    | a base URL is
        ~BASE_URL:URL ~PROVIDER:gemini ~MODEL:../x  | not a Gemini model's name
        ~TIMEOUT_MS:30s                             | OMNIGRAPH_EMBED_TIMEOUT_MS must be a whole number above zero, not '30s'
        ~RETRY_ATTEMPTS:0                           | above zero
        ~ALLOW:K=http://me:secret@127.0.0.1         | OMNIGRAPH_EMBED_ALLOW: a base URL is
        OMNIGRAPH_EMBEDDINGS_MOCK:maybe             | must be 1, true, 0 or false
        """)
    void refusesABadEnvironment(String environment, String problem) {
        assertThatThrownBy(() -> given(environment))
                .hasMessageContaining(problem)
                .hasMessageNotContaining("secret");
    }

    @Test
    void theMockOverridesEveryProvider() {
        Embedders embedders = given("OMNIGRAPH_EMBEDDINGS_MOCK:1 ~BASE_URL:URL ~ALLOW:URL");
        for (Embedder embedder : List.of(embedders.byDefault(), embedders.forProfile(local(), null))) {
            assertThat(embedder.embed(TEXT, 4, QUERY))
                    .containsExactlyElementsOf(Embedder.mock().embed(TEXT, 4, QUERY));
        }
        assertThat(provider.calls).isEmpty();
    }

    @Test
    void aProfileIsCalledOnlyWithTheVariableThatIsListedForItsUrl() {
        Embedders embedders = given("~ALLOW:EMBED_KEY=URL/,UNSET=URL EMBED_KEY:%s OTHER:dummy".formatted(KEY));
        for (Embedder refused : List.of(
                embedders.forProfile(local(), "OTHER"),
                embedders.forProfile(local(), null),
                embedders.forProfile(Provider.of("openai", provider.url() + "/more", null), "EMBED_KEY"),
                given("EMBED_KEY:dummy").forProfile(local(), "EMBED_KEY"))) {
            assertThatThrownBy(() -> refused.embed(TEXT, 2, QUERY))
                    .hasMessageContaining("OMNIGRAPH_EMBED_ALLOW does not list");
        }
        assertThatThrownBy(() -> embedders.forProfile(local(), "UNSET").embed(TEXT, 2, QUERY))
                .hasMessageContaining("UNSET holds no API key");
        assertThat(provider.calls).isEmpty();
        embedders.forProfile(local(), "EMBED_KEY").embed(TEXT, 2, QUERY);
        assertThat(provider.calls.getFirst().headers().getFirst("Authorization"))
                .isEqualTo("Bearer " + KEY);
    }

    /** Asks the rule alone, which has no client. */
    @ParameterizedTest
    @CsvSource({
        "openai, OPENAI_API_KEY, true",
        "gemini, EMBED_KEY, true",
        "openai-compatible, OPENAI_API_KEY, false",
        "openai, AWS_SECRET_ACCESS_KEY, false",
        "openai, OMNIGRAPH_EMBED_API_KEY, false",
        "openai, EMBED_INHOUSE_KEY, false"
    })
    void aVendorGetsOnlyAVariableThatIsNamedForIt(String kind, String variable, boolean allowed) {
        var rule = AllowedProviders.parse("EMBED_INHOUSE_KEY=" + provider.url());
        assertThat(catchThrowable(() -> rule.check(Provider.of(kind, null, null), variable)) == null)
                .isEqualTo(allowed);
    }

    private Provider local() {
        return Provider.of("openai", provider.url(), null);
    }

    private Embedders given(String environment) {
        return new Embedders(Splitter.on(' ')
                .withKeyValueSeparator(Splitter.on(':').limit(2))
                .split(environment.replaceAll("(?<!_)URL", provider.url()).replace("~", "OMNIGRAPH_EMBED_")));
    }
}
