package omnigraph.dataplane;

import static omnigraph.dataplane.TestIssuer.FIRST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import omnigraph.dataplane.Client.Reply;
import omnigraph.dataplane.Routes.Route;
import omnigraph.dataplane.TestIssuer.Signer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Made from the server's own list of routes, so a new route is covered, and is public only by being named here. */
class EveryRouteTest extends OwnedClusterFixture {
    private static final String GRAPH = "/graphs/bikes";
    private static final Set<String> PUBLIC = Set.of("/healthz", "/readyz", "/openapi.json");

    /** These take any actor, and only tell it what it has. */
    private static final Set<String> ABOUT_THE_CALLER = Set.of(GRAPH + "/access", "/graphs/discovery", "/mcp");

    private static final String RECORD = "{\"type\":\"Dock\",\"data\":{\"code\":\"b\"}}";
    private static final String WRITE = "{\"query\": \"query q() { insert Dock { code: \\\"c\\\" } }\"}";

    /** What makes a request well formed: a query string, or else a body. Other routes get none and {@code {}}. */
    private static final Map<String, String> INPUTS = Map.ofEntries(
            Map.entry("/query", "{\"query\": \"query q() { match { $d: Dock } return { $d.code } }\"}"),
            Map.entry("/mutate", WRITE),
            Map.entry("/mcp", McpClient.call("graphs")),
            Map.entry("/transaction", "{\"mutations\": [" + WRITE + "]}"),
            Map.entry("/load", "{\"data\": \"" + RECORD.replace("\"", "\\\"") + "\"}"),
            Map.entry("/load/ndjson", RECORD),
            Map.entry("/schema/plan", "{\"schema_source\": \"node\"}"),
            Map.entry("/schema/apply", "{\"schema_source\": \"node\"}"),
            Map.entry("/load/csv", "?type=Dock"),
            Map.entry("/load/arrow", "?type=Dock"),
            Map.entry("/branches", "{\"name\": \"new\"}"),
            Map.entry("/branches/merge", "{\"source\": \"side\"}"),
            Map.entry("/branches/merge-base", "?source=side"),
            Map.entry("/branches/diff", "?source=side"),
            Map.entry("/diff", "?from=main&to=side"),
            Map.entry("/blob", CELL),
            Map.entry("/blob/sign", CELL),
            Map.entry("/operations/optimize", "{\"operation_id\": \"" + ULID + "\"}"));

    private String commit;

    @BeforeAll
    void addABlobAndABranch() throws IOException {
        try (var owner = new Client(server.port(), issuer.token("owner"))) {
            commit = (String)
                    owner.post("load/ndjson", "{\"type\":\"Dock\",\"data\":{\"code\":\"a\",\"photo\":\"base64:AA==\"}}")
                            .ok()
                            .at("commit", "graph_commit_id");
            owner.post("branches", "{\"name\": \"side\"}").ok();
            owner.post("mutate", TestServer.with(WRITE, "\"branch\": \"side\"")).ok();
        }
    }

    @TestFactory
    Stream<DynamicTest> refusesWhoeverDoesNotBelongAndChangesNothing() {
        List<Route> routes = server.routes().stream()
                .filter(route -> !PUBLIC.contains(route.path()))
                .toList();
        assertThat(routes)
                .contains(
                        new Route(HttpMethod.POST, "/cluster/deployments"),
                        new Route(HttpMethod.DELETE, GRAPH + "/branches/{}"));
        var forger = Signer.generate(FIRST.id(), FIRST.algorithm());
        Stream<DynamicTest> refusals = routes.stream()
                .map(route -> dynamicTest(route.method() + " " + route.path(), () -> {
                    Map<Path, Integer> before = files();
                    assertUnauthenticated(route, null);
                    assertUnauthenticated(route, "not-a-token");
                    assertUnauthenticated(
                            route, FIRST.sign(issuer.claims("owner").put("exp", TestIssuer.inSeconds(-1))));
                    assertUnauthenticated(route, forger.sign(issuer.claims("owner")));
                    assertUnauthenticated(
                            route, FIRST.sign(issuer.claims("owner").put("aud", "elsewhere")));
                    assertUngranted(route, "stranger");
                    assertUngranted(route, "bystander");
                    assertThat(files()).isEqualTo(before);
                }));
        return Stream.concat(refusals, Stream.of(dynamicTest("the owner gets through", () -> assertGranted(routes))));
    }

    /** Shows that the refusals were for the caller, and not for a thing that is missing. It writes, so it comes last. */
    private void assertGranted(List<Route> routes) throws IOException {
        for (Route route : routes.stream()
                .sorted(Comparator.comparing(each -> each.method().equals(HttpMethod.DELETE)))
                .toList()) {
            if (!UrlSigner.covers(route.path())) {
                Reply reply = call(route, issuer.token("owner"));
                assertThat(reply.status()).as("%s: %s", route, reply.body()).isNotIn(401, 403, 404);
            }
        }
    }

    private void assertUnauthenticated(Route route, String token) throws IOException {
        Reply reply = call(route, token);
        assertThat(reply.status()).as("%s with %s", route, token).isEqualTo(401);
        assertThat(reply.headers()).as("%s", route).containsKey("WWW-Authenticate");
    }

    private void assertUngranted(Route route, String subject) throws IOException {
        Reply reply = call(route, issuer.token(subject));
        List<Integer> expected;
        if (UrlSigner.covers(route.path())) {
            // Its credential is its signature, and no token stands in for that.
            expected = List.of(401);
        } else if (route.path().startsWith(GRAPH + "/") && subject.equals("stranger")) {
            expected = List.of(404);
        } else {
            expected = ABOUT_THE_CALLER.contains(route.path()) ? List.of(200) : List.of(403, 404);
        }
        assertThat(reply.status())
                .as("%s for the %s (a 400 asks for an entry in INPUTS): %s", route, subject, reply.body())
                .isIn(expected);
    }

    private Reply call(Route route, String token) throws IOException {
        String input = INPUTS.getOrDefault(route.path().replace(GRAPH, "").replace(Contract.CONDITIONAL, ""), "{}");
        String segment = route.path().contains("/commits/")
                ? commit
                : route.path().contains("/branches/") ? "side" : route.path().contains("/queries/") ? "stored" : ULID;
        String path = route.path().replace("{}", segment) + (input.startsWith("?") ? input : "");
        String body =
                Set.of(HttpMethod.POST, HttpMethod.PUT).contains(route.method()) && !input.startsWith("?") ? input : "";
        List<String> headers = new ArrayList<>(List.of("Content-Length: " + body.length()));
        if (route.path().endsWith(Contract.CONDITIONAL)) {
            headers.add("Omnigraph-If-Graph-Commit: " + commit);
        }
        try (var client = new Client(server.port(), token)) {
            client.sendHead(route.method().name(), path, headers.toArray(String[]::new))
                    .send(body);
            return route.method().equals(HttpMethod.HEAD) ? client.head() : client.reply();
        }
    }

    /** A hash of each. */
    private Map<Path, Integer> files() throws IOException {
        Map<Path, Integer> hashes = new HashMap<>();
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                hashes.put(file, Arrays.hashCode(Files.readAllBytes(file)));
            }
        }
        return hashes;
    }
}
