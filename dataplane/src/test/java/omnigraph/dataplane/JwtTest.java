package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static omnigraph.dataplane.TestIssuer.FIRST;
import static omnigraph.dataplane.TestIssuer.inSeconds;
import static omnigraph.dataplane.TestServer.add;
import static omnigraph.dataplane.TestServer.await;
import static omnigraph.dataplane.TestServer.docks;
import static omnigraph.dataplane.TestServer.find;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.admission.Permit;
import omnigraph.dataplane.Client.Reply;
import omnigraph.dataplane.TestIssuer.Signer;
import omnigraph.dataplane.oidc.Issuer;
import omnigraph.dataplane.oidc.JwtVerifier;
import omnigraph.policy.Policy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JwtTest extends ServerFixture {
    private static final Signer SECOND = Signer.generate("second", "RS256");
    private static final String POLICY = """
            version: 1
            groups: {all: ["principal:ada", reader]}
            rules: [{id: all, allow: {actors: {group: all}, actions: [read, change]}}]
            """;

    private TestIssuer issuer;

    @BeforeEach
    void startIssuer() throws IOException {
        issuer = closing(new TestIssuer());
    }

    @Test
    void aTokenActsAsItsSubjectBesideStaticTokens() throws IOException {
        Server at = serve();
        assertThat(as(issuer.token("ada"), at)
                        .post("mutate", add("jwt", 1))
                        .ok()
                        .at("actor_id"))
                .isEqualTo("principal:ada");
        as("reader", at).get("schema").ok();
        as(issuer.token("reader"), at).get("schema").refused(404, "not_found", "graph not found");
        as(
                        FIRST.sign(issuer.claims("ada")
                                .put("aud", List.of("other", TestIssuer.AUDIENCE))
                                .put("nbf", inSeconds(5))),
                        at)
                .get("schema")
                .ok();
        assertThat(issuer.keyFetches).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PS256", "ES256", "EdDSA"})
    void otherAlgorithmsWorkBesideKeysThatCannotBeUsed(String algorithm) throws IOException {
        Signer key = Signer.generate("k", algorithm);
        issuer.published = List.of(SECOND.jwk().put("use", "enc"), FIRST.jwk().put("n", "!"), key.jwk());
        Server at = serve();
        as(key.sign(issuer.claims("ada")), at).get("schema").ok();
        as(key.sign(new JsonObject().put("alg", algorithm), issuer.claims("ada")), at)
                .get("schema")
                .ok();
        refused(at, Signer.generate("k", algorithm).sign(issuer.claims("ada")), "signature");
        refused(at, SECOND.sign(issuer.claims("ada")), "no key");
        refused(at, issuer.token("ada"), "no key");
        refused(at, issuer.token("ada").replaceFirst("[^.]+$", ""), "not valid");
    }

    @Test
    void aRefusalNamesTheFault() throws Exception {
        byte[] secret = new byte[32];
        issuer.published =
                List.of(FIRST.jwk(), new JsonObject().put("kty", "oct").put("k", TestIssuer.base64(secret)));
        Server at = serve();
        refused(at, FIRST.sign(issuer.claims("ada").put("exp", inSeconds(-1))), "expired");
        refused(at, FIRST.sign(issuer.claims("ada").put("nbf", inSeconds(600))), "'nbf'");
        refused(at, FIRST.sign(issuer.claims("ada").put("iss", issuer.url() + "/")), "'iss'");
        refused(at, FIRST.sign(issuer.claims("ada").put("aud", List.of("graph"))), "'aud'");
        for (String claim : List.of("iss", "aud", "exp", "sub")) {
            JsonObject claims = issuer.claims("ada");
            claims.remove(claim);
            refused(at, FIRST.sign(claims), "'" + claim + "'");
        }
        refused(
                at,
                FIRST.sign(new JsonObject().put("alg", "RS256").put("crit", List.of("x")), issuer.claims("ada")),
                "crit");

        String claims = TestIssuer.part(issuer.claims("ada"));
        String[] other = issuer.token("bob").split("\\.", -1);
        refused(at, other[0] + "." + claims + "." + other[2], "signature");
        refused(at, other[0] + "." + claims + ".", "not valid");
        refused(at, other[0] + "." + claims, "not valid");
        refused(at, TestIssuer.part(new JsonObject().put("alg", "none")) + "." + claims + ".AA", "'alg'");
        refused(at, "a.b.c", "not a JWT");
        String symmetric = TestIssuer.part(new JsonObject().put("alg", "HS256")) + "." + claims;
        var mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(secret, "HmacSHA256"));
        refused(at, symmetric + "." + TestIssuer.base64(mac.doFinal(symmetric.getBytes(UTF_8))), "'alg'");
    }

    @Test
    void aBodyWaitsForItsTokenAndTheConnectionGoesOn() throws IOException {
        Client shared = as(null, serve());
        shared.post("load/ndjson", docks("waited", 3_000), bearer(issuer.token("ada")))
                .ok();
        shared.sendPost("query", find("waited2999"), bearer(issuer.token("ada")))
                .sendPost("query", find("d1"), bearer("a.b.c"))
                .sendHead("GET", "schema", bearer("a.b.c"))
                .sendHead("GET", "schema", bearer(issuer.token("ada")));
        assertThat(shared.reply().ok().body()).contains("\"slots\":99");
        shared.reply().refused(401, "unauthorized", "JWT");
        shared.reply().refused(401, "unauthorized", "JWT");
        shared.reply().ok();
    }

    @Test
    void aKnownTokenNeedsNoWorker() throws Exception {
        Server at = serve(issuer.settings(), Limits.defaults().with(Limit.IO_THREADS, 1));
        String token = issuer.token("ada");
        as(token, at).get("schema").ok();
        var occupied = new CompletableFuture<Void>();
        var released = new CompletableFuture<Void>();
        at.engine().io().shareOf("test").execute(() -> {
            occupied.complete(null);
            released.join();
        });
        try {
            occupied.join();
            as(token, at).get("schema").ok();
        } finally {
            released.complete(null);
        }
    }

    @Test
    void aKnownTokenStillExpiresAndEndsItsLiveFeed() throws Exception {
        Server at = serve(issuer.settings(), Limits.defaults().with(Limit.FEED_HEARTBEAT_SECONDS, 1));
        as(issuer.token("ada"), at).get("changes").ok();
        String token = FIRST.sign(issuer.claims("ada").put("exp", inSeconds(3)));
        Client client = as(token, at);
        client.get("changes", "Accept: text/event-stream").ok();
        client.get("schema").refused(401, "unauthorized", "expired");
        refused(at, token, "expired");
    }

    @Test
    void aNewKeyIsFetchedOnceWhileOtherRequestsAreServed() throws Exception {
        Server at = serve(
                issuer.settings(),
                Limits.defaults().with(Limit.OIDC_REFETCH_SECONDS, 600).with(Limit.OIDC_FETCH_TIMEOUT_SECONDS, 60));
        issuer.published = List.of(FIRST.jwk(), SECOND.jwk());
        issuer.turn.acquire();
        List<Client> waiting = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            waiting.add(as(SECOND.sign(issuer.claims("ada")), at).sendPost("query", find("d1")));
        }
        as(SECOND.sign(issuer.claims("ada")), at)
                .sendHead("POST", "load/ndjson", "Content-Length: 9")
                .close();
        await(() -> issuer.keyFetches.get() == 2);
        for (int i = 0; i < 20; i++) {
            as(issuer.token("ada"), at).post("query", find("d1")).ok();
        }
        issuer.turn.release();
        for (Client client : waiting) {
            client.reply().ok();
        }
        refused(at, new Signer("third", "RS256", SECOND.pair()).sign(issuer.claims("ada")), "no key");
        assertThat(issuer.keyFetches).hasValue(2);
        await(() -> at.engine().admission().inFlight() == 0);
    }

    @Test
    void aWithdrawnKeyTakesItsKnownTokensWithIt() throws Exception {
        issuer.published = List.of(FIRST.jwk(), SECOND.jwk());
        Server at = serve(issuer.settings(), Limits.defaults().with(Limit.OIDC_REFRESH_SECONDS, 1));
        Client old = as(issuer.token("ada"), at);
        Client kept = as(SECOND.sign(issuer.claims("ada")), at);
        old.get("schema").ok();
        kept.get("schema").ok();
        issuer.published = List.of(SECOND.jwk());
        int before = issuer.keyFetches.get();
        await(() -> issuer.keyFetches.get() > before + 1);
        old.get("schema").refused(401, "unauthorized", "no key");
        kept.get("schema").ok();
    }

    @Test
    void anOutageKeepsKnownKeysAndIsNoVerdictOnOthers() throws IOException {
        Server at = serve();
        issuer.status = 503;
        as(SECOND.sign(issuer.claims("ada")), at)
                .get("schema")
                .refused(503, "service_unavailable", "the issuer's keys cannot be fetched");
        as(issuer.token("ada"), at).get("schema").ok();

        Server startedInOutage = serve();
        as("reader", startedInOutage).get("schema").ok();
        issuer.status = 200;
        as(issuer.token("ada"), startedInOutage).get("schema").ok();
    }

    @Test
    void tokensThatWaitToBeVerifiedShareOneActorsRoom() throws Exception {
        Server at = serve();
        String known = issuer.token("ada");
        as(known, at).get("schema").ok();
        Permit all = at.engine().admission().ingress().admit(JwtVerifier.ACTOR_PREFIX, Long.MAX_VALUE);

        as("a.b.c", at).post("query", find("d1")).refused(429, "too_many_requests", "ingress_bytes_max");
        as(known, at).post("query", find("d1")).ok();
        all.release();
        as("a.b.c", at).post("query", find("d1")).refused(401, "unauthorized", "");
        assertThat(at.engine().admission().inFlight()).isZero();
    }

    @Test
    void keysMayComeFromAFileWhichIsReadAgain(@TempDir Path folder) throws IOException {
        Path file =
                Files.writeString(folder.resolve("keys.json"), issuer.keySet().encode());
        Server at = serve(new Issuer(issuer.url(), TestIssuer.AUDIENCE, file.toString(), null), Limits.defaults());
        as(issuer.token("ada"), at).get("schema").ok();
        issuer.published = List.of(SECOND.jwk());
        Files.writeString(file, issuer.keySet().encode());
        as(SECOND.sign(issuer.claims("ada")), at).get("schema").ok();
        assertThat(issuer.keyFetches).hasValue(0);
    }

    @Test
    void wrongSettingsStopTheStart(@TempDir Path folder) {
        assertThatThrownBy(() -> new Issuer("http://login.example", "a", null, null))
                .hasMessageContaining("https");
        assertThatThrownBy(() -> new Issuer("login.example", "a", null, null)).hasMessageContaining("not a URL");
        Map.of(
                        new Issuer(issuer.url() + "/", "a", null, null), "not exactly",
                        new Issuer(issuer.url() + "x", "a", null, null), "answered 404",
                        new Issuer(issuer.url(), "a", issuer.url() + "/.well-known/openid-configuration", null),
                                "no list 'keys'",
                        new Issuer(issuer.url(), "a", folder.resolve("absent").toString(), null), "cannot read")
                .forEach((settings, message) -> assertThatThrownBy(() -> serve(settings, Limits.defaults()))
                        .hasMessageContaining(message));
        issuer.published = List.of();
        assertThatThrownBy(this::serve).hasMessageContaining("holds no RSA");
    }

    @Test
    void aChallengeLeadsToTheIssuer() throws IOException {
        String path = "/.well-known/oauth-protected-resource";
        Client client = as(null, serve());
        assertThat(client.get("schema", "Host: graphs.example:81").headers())
                .containsEntry("WWW-Authenticate", "Bearer resource_metadata=\"http://graphs.example:81" + path + '"');
        Reply metadata = client.get(path);
        assertThat(metadata.headers()).doesNotContainKey("Omnigraph-Http-Api");
        assertThat(metadata.at("resource")).isEqualTo("http://localhost");
        assertThat(metadata.at("authorization_servers")).isEqualTo(List.of(issuer.url()));
        assertThat(metadata.at("bearer_methods_supported")).isEqualTo(List.of("header"));

        Client proxied = as(
                "a.b.c", serve(new Issuer(issuer.url(), "https://graphs.example/api", null, null), Limits.defaults()));
        assertThat(proxied.get("schema").headers().get("WWW-Authenticate"))
                .isEqualTo("Bearer error=\"invalid_token\", resource_metadata=\"https://graphs.example%s/api\"", path);
        assertThat(proxied.get(path + "/api").at("resource")).isEqualTo("https://graphs.example/api");
        assertThat(as(null).get(path).status()).isEqualTo(404);
    }

    private Server serve() {
        return serve(issuer.settings(), Limits.defaults());
    }

    private Server serve(Issuer settings, Limits limits) {
        return closing(TestServer.start(
                TestServer.TOKENS.with(settings),
                limits,
                new ServedGraph("bikes", graph, Policy.parse(POLICY, "policy.yaml"))));
    }

    private void refused(Server at, String token, String reason) throws IOException {
        Reply reply = as(token, at).get("schema").refused(401, "unauthorized", reason);
        assertThat(reply.headers().get("WWW-Authenticate")).startsWith("Bearer error=\"invalid_token\"");
    }

    private static String bearer(String token) {
        return "Authorization: Bearer " + token;
    }
}
