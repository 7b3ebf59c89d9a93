package omnigraph.dataplane;

import static omnigraph.graph.embed.TestProvider.KEY;
import static omnigraph.graph.embed.TestProvider.reply;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.embed.Embedders;
import omnigraph.graph.embed.TestProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The graph {@code east} has a provider, and {@code west} has none. */
class EmbeddingRoutesTest extends ClusterServerFixture {
    private static final String EAST = "/graphs/east/", WEST = "/graphs/west/";
    private static final String NDJSON = "Content-Type: application/x-ndjson";
    private static final String EMBEDDED =
            "node Stop { name: String @key  delay: I32?  sound: Vector(32)? @embed(name) }";
    private static final String CLOSEST = """
        {"query": "query q($q: String) { match { $s: Stop } return { $s.name as name } order { nearest($s.sound, $q) } limit 1 }",
         "params": {"q": "%s"}}""";

    @AutoClose
    final TestProvider provider = new TestProvider();

    @BeforeEach
    void serveWithAProvider() throws IOException {
        write("east.pg", EMBEDDED);
        write("west.pg", EMBEDDED);
        deploy(provider.url(), "EMBED_KEY");
        server = serve(GraphOptions.defaults()
                .withEmbedders(new Embedders(Map.of(
                        "OMNIGRAPH_EMBED_ALLOW", "EMBED_KEY=" + provider.url(),
                        "OMNIGRAPH_EMBED_RETRY_BACKOFF_MS", "1",
                        "OMNIGRAPH_EMBED_CONCURRENCY", "1000",
                        "EMBED_KEY", KEY,
                        "OTHER_SECRET", "dummy-other"))));
    }

    @Test
    void writesAndQueriesAreEmbeddedByTheGraphsProfile() throws IOException {
        Client user = as("user");
        provider.answerNext(reply(429, ""));
        user.post(EAST + "queries/add", add("Pier")).ok();
        assertThat(user.post(EAST + "load/ndjson?mode=append", record("Mill"), NDJSON)
                        .ok()
                        .at("embedding_generation"))
                .isNull();
        user.post(EAST + "load/csv?mode=append&type=Stop", "name\nZoo\n", "Content-Type: text/csv")
                .ok();
        for (String name : List.of("Pier", "Mill", "Zoo")) {
            assertThat(each(
                            user.post(EAST + "query", CLOSEST.formatted(name))
                                    .ok()
                                    .at("rows"),
                            "name"))
                    .containsExactly(name);
        }
        assertThat(user.post(WEST + "load/ndjson?mode=append", record("Mill"), NDJSON)
                        .ok()
                        .at("embedding_generation"))
                .isEqualTo("unsupported");
        user.post(WEST + "query", CLOSEST.formatted("Mill")).refused(400, "bad_request", "no embedding provider");

        assertThat(provider.calls)
                .hasSize(7)
                .allSatisfy(call ->
                        assertThat(call.headers().getFirst("Authorization")).isEqualTo("Bearer " + KEY));
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile))
                    .allSatisfy(file -> assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
                            .doesNotContain(KEY));
        }
    }

    @Test
    void aFailureIsReportedAndChangesNothing() throws IOException {
        Client user = as("user");
        var refusal = reply(401, "{'error': {'message': '%s'}}".formatted(KEY));
        provider.answerNext(refusal, refusal, refusal);
        for (Client.Reply reply : List.of(
                user.post(EAST + "queries/add", add("Pier")),
                user.post(EAST + "load/ndjson?mode=append", record("Mill"), NDJSON),
                user.post(EAST + "query", CLOSEST.formatted("Mill")))) {
            assertThat(reply.refused(424, "embedding_failed", "check its API key")
                            .body())
                    .doesNotContain(KEY);
        }
        assertThat(user.post(EAST + "queries/stops", "{}").ok().at("rows")).isEqualTo(List.of());
    }

    @Test
    void nothingIsEmbeddedForARequestThatPolicyRefuses() throws IOException {
        assertThat(as("operator")
                        .post(EAST + "query", CLOSEST.formatted("Pier"))
                        .status())
                .isEqualTo(404);
        assertThat(as("looker")
                        .post(EAST + "mutate", "{\"query\": \"query m() { insert Stop { name: \\\"Pier\\\" } }\"}")
                        .status())
                .isEqualTo(403);
        assertThat(as("looker")
                        .post(EAST + "load/ndjson?mode=append", record("Mill"), NDJSON)
                        .status())
                .isEqualTo(403);
        assertThat(provider.calls).isEmpty();
    }

    @Test
    void aDeploymentCannotSendAVariableWhereItLikes() throws IOException {
        try (var elsewhere = new TestProvider()) {
            for (var profile : Map.of(elsewhere.url(), "EMBED_KEY", provider.url(), "OTHER_SECRET")
                    .entrySet()) {
                deploy(profile.getKey(), profile.getValue());
                fleet.refresh();
                as("user")
                        .post(EAST + "queries/add", add("Pier"))
                        .refused(424, "embedding_failed", "OMNIGRAPH_EMBED_ALLOW does not list " + profile.getValue());
                as("user").post(EAST + "queries/stops", "{}").ok();
            }
            assertThat(elsewhere.calls).isEmpty();
            assertThat(provider.calls).isEmpty();
        }
    }

    @Test
    void aStalledProviderHoldsUpNoOtherWork() throws IOException, InterruptedException {
        int threads = Math.toIntExact(Limits.defaults().get(Limit.READ_THREADS));
        provider.stall();
        List<Client> waiting = new ArrayList<>();
        for (int i = 0; i <= threads; i++) {
            waiting.add(as("user").sendPost(EAST + "query", CLOSEST.formatted("q" + i)));
            waiting.add(as("user").sendPost(EAST + "queries/add", add("w" + i)));
            waiting.add(as("user").sendPost(EAST + "load/ndjson?mode=append", record("l" + i), NDJSON));
        }
        provider.awaitCalls(2 * (threads + 1)
                + Math.toIntExact(Limits.defaults().get(Limit.WRITE_THREADS)
                        * Limits.defaults().get(Limit.ACTOR_SHARE_PERCENT)
                        / 100));

        Client user = as("user");
        user.post(WEST + "load/ndjson?mode=append", record("Mill"), NDJSON).ok();
        user.post(EAST + "mutate", "{\"query\": \"query m() { delete Stop where delay = 1 }\"}")
                .ok();
        user.post(EAST + "queries/stops", "{}").ok();
        provider.resume();
        for (Client client : waiting) {
            client.reply().ok();
        }
    }

    @Test
    void oneActorCannotTakeEveryPlaceToWait() throws IOException, InterruptedException {
        server = serve(GraphOptions.defaults()
                .withEmbedders(new Embedders(Map.of(
                        "OMNIGRAPH_EMBED_ALLOW",
                        "EMBED_KEY=" + provider.url(),
                        "OMNIGRAPH_EMBED_WAITING_MAX",
                        "2",
                        "EMBED_KEY",
                        KEY))));
        provider.stall();
        List<Client> waiting = new ArrayList<>();
        for (String actor : List.of("user", "owner")) {
            waiting.add(as(actor).sendPost(EAST + "query", CLOSEST.formatted("Pier")));
            waiting.add(as(actor).sendPost(EAST + "queries/add", add(actor)));
            provider.awaitCalls(2);
            String problem = "its whole share of embed_waiting_max";
            as(actor).post(EAST + "query", CLOSEST.formatted("Mill")).refused(429, "too_many_requests", problem);
            as(actor).post(EAST + "queries/add", add("Mill")).refused(429, "too_many_requests", problem);
        }
        provider.resume();
        for (Client client : waiting) {
            client.reply().ok();
        }
        as("user").post(EAST + "query", CLOSEST.formatted("Mill")).ok();
    }

    private void deploy(String url, String variable) throws IOException {
        write(
                "cluster.yaml",
                YAML.replace("queries: east.gq", "queries: east.gq, embedding_provider: small")
                        + "providers: {embedding: {small: {base_url: \"%s\", api_key: \"${%s}\"}}}"
                                .formatted(url, variable));
        apply();
    }

    private static String add(String name) {
        return "{\"params\": {\"name\": \"%s\"}}".formatted(name);
    }

    private static String record(String name) {
        return "{\"type\": \"Stop\", \"data\": {\"name\": \"%s\"}}".formatted(name);
    }
}
