package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.add;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The requests that a browser makes for a web page. */
class BrowserTest extends ServerFixture {
    private static final String APP = "Origin: https://app.example";
    private static final String OTHER = "Origin: https://app.example.org";
    private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";
    private static final Exposure LISTED =
            new Exposure(Set.of("HTTPS://App.example:443/"), Set.of("Graphs.internal"), null);

    @Test
    void corsIsOffUnlessOriginsAreListed() throws IOException {
        assertThat(preflight(as(null), APP)
                        .refused(403, "forbidden", "--cors-origin")
                        .headers())
                .doesNotContainKey(ALLOW_ORIGIN);
        assertThat(as("reader").get("schema", APP).headers()).doesNotContainKeys(ALLOW_ORIGIN, "Vary");
    }

    @Test
    void aListedPageReadsAnswersAndErrorsButStillNeedsAToken() throws IOException {
        Server at = serve(TestServer.TOKENS, LISTED);
        Reply allowed = preflight(as(null, at), APP);
        assertThat(allowed.status()).isEqualTo(204);
        assertThat(allowed.headers())
                .containsEntry(ALLOW_ORIGIN, "https://app.example")
                .doesNotContainKey("Access-Control-Allow-Credentials");
        assertThat(allowed.headers().get("Access-Control-Allow-Headers")).contains("Authorization");
        for (Reply reply : List.of(
                as("reader", at).get("schema", APP).ok(),
                as(null, at).get("schema", APP).refused(401, "unauthorized", "Bearer"))) {
            assertThat(reply.headers())
                    .containsEntry(ALLOW_ORIGIN, "https://app.example")
                    .containsEntry("Vary", "Origin");
        }
        preflight(as(null, at), OTHER).refused(403, "forbidden", "not listed");
        assertThat(as("reader", at).get("schema", OTHER).headers())
                .doesNotContainKey(ALLOW_ORIGIN)
                .containsEntry("Vary", "Origin");
    }

    @Test
    void everyOriginMayBeListedOnlyWithTokens() throws IOException {
        var any = new Exposure(Set.of("*"), Set.of(), null);
        assertThat(as("reader", serve(TestServer.TOKENS, any))
                        .get("schema", OTHER)
                        .headers())
                .containsEntry(ALLOW_ORIGIN, "*");
        assertThatThrownBy(() -> serve(Credentials.NONE, any)).hasMessageContaining("every web page");
    }

    @Test
    void openModeServesOnlyListedPagesAndNames() throws IOException {
        Client client = as(null, serve(Credentials.NONE, LISTED));
        client.post("mutate", add("page", 1), APP, "Sec-Fetch-Site: cross-site").ok();
        client.get("schema", "Host: graphs.INTERNAL:8080").ok();
        client.get("schema", "Host: 192.0.2.7:8080").ok();
        client.get("schema", OTHER).refused(403, "forbidden", "web page");
        client.get("schema", APP, "Host: app.example").refused(403, "forbidden", "--allowed-host");
        preflight(client, OTHER).refused(403, "forbidden", "web page");
    }

    @ParameterizedTest
    @ValueSource(strings = {"app.example", "null", "https://app.example/page", "https://*.example"})
    void whatIsNoOriginIsRefused(String text) {
        assertThatThrownBy(() -> new Exposure(Set.of(text), Set.of(), null)).hasMessageContaining("not an origin");
    }

    private Server serve(Credentials credentials, Exposure exposure) {
        return closing(TestServer.start(graph, credentials, Limits.defaults(), exposure));
    }

    private static Reply preflight(Client client, String origin) throws IOException {
        client.sendHead("OPTIONS", "mutate", origin, "Access-Control-Request-Method: POST");
        Reply head = client.head();
        return head.status() == 204 ? head : new Reply(head.status(), head.headers(), client.body(head));
    }
}
