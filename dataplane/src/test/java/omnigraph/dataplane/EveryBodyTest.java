package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import omnigraph.admission.Admission;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.admission.Permit;
import omnigraph.dataplane.Client.Reply;
import omnigraph.dataplane.Routes.Route;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Made from the server's own list of routes: whichever reads a body reserves it first, and does not wait for ever. */
class EveryBodyTest extends OwnedClusterFixture {
    private static final Set<String> WITHOUT_BODY = Set.of("publish", "cancel", "sign");
    private static final String LENGTH = "Content-Length: 100000", EXPECT = "Expect: 100-continue";

    private String token;
    private String commit;

    @Override
    Limits limits() {
        return Limits.defaults().with(Limit.BODY_TIMEOUT_SECONDS, 1).with(Limit.STREAM_IDLE_SECONDS, 1);
    }

    @BeforeAll
    void addADock() throws IOException {
        token = issuer.token("owner");
        try (var owner = new Client(server.port(), token)) {
            commit = (String) owner.post("queries/put", "{\"params\": {\"c\": \"a\"}}")
                    .ok()
                    .at("commit", "graph_commit_id");
        }
    }

    @Test
    void noBodyIsInvitedWithoutRoomForIt() throws Exception {
        Admission admission = server.engine().admission();
        List<Permit> all = Stream.of(admission.ingress(), admission.uploads())
                .map(lane -> lane.admit("principal:owner", Long.MAX_VALUE))
                .toList();
        try {
            for (Route route : routesWithBody()) {
                try (Client client = begin(route, LENGTH)) {
                    Reply reply = client.head();
                    assertThat(reply.status()).as("%s", route).isEqualTo(429);
                    assertThat(client.body(reply)).contains("_bytes_max");
                }
            }
        } finally {
            all.forEach(Permit::release);
        }
    }

    @Test
    void aBodyThatStopsIsTimedOutAndLeavesNothing() throws Exception {
        List<Client> clients = new ArrayList<>();
        for (Route route : routesWithBody()) {
            clients.add(invited(route, LENGTH).send(" "));
            clients.add(invited(route, "Transfer-Encoding: chunked").sendChunk(" ".repeat(10_000)));
        }
        for (Client client : clients) {
            try (client) {
                Reply reply = client.reply();
                assertThat(reply.status()).isEqualTo(408);
                assertThat(reply.body()).contains("request_timeout", "_seconds");
            }
        }
        TestServer.await(() -> server.engine().admission().inFlight() == 0);
    }

    @Test
    void aBodyWhoseClientLeavesLeavesNothing() throws Exception {
        for (Route route : routesWithBody()) {
            invited(route, LENGTH).send(" ".repeat(50_000)).close();
        }
        TestServer.await(() -> server.engine().admission().inFlight() == 0);
    }

    private List<Route> routesWithBody() {
        List<Route> routes = server.routes().stream()
                .filter(route -> Set.of(HttpMethod.POST, HttpMethod.PUT).contains(route.method()))
                .filter(route -> !WITHOUT_BODY.contains(route.path().replaceAll(".*/", "")))
                .toList();
        assertThat(routes).hasSizeGreaterThan(20);
        return routes;
    }

    private Client invited(Route route, String framing) throws IOException {
        Client client = begin(route, framing);
        assertThat(client.head().status()).as("%s", route).isEqualTo(100);
        return client;
    }

    private Client begin(Route route, String framing) throws IOException {
        String path = route.path().replace("{}", commit);
        String query = path.endsWith("/blob") ? CELL : path.matches(".*/load/(csv|arrow).*") ? "?type=Dock" : "";
        List<String> headers = new ArrayList<>(List.of(framing, EXPECT));
        if (path.endsWith(Contract.CONDITIONAL)) {
            headers.add("Omnigraph-If-Graph-Commit: " + commit);
        }
        return new Client(server.port(), token)
                .sendHead(route.method().name(), path + query, headers.toArray(String[]::new));
    }
}
