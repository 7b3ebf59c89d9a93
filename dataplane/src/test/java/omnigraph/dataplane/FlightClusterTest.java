package omnigraph.dataplane;

import static omnigraph.dataplane.Pilot.assertRefused;
import static org.apache.arrow.flight.FlightStatusCode.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import omnigraph.admission.Limits;
import omnigraph.async.wire.ResultFormat;
import omnigraph.cluster.Fleet;
import omnigraph.graph.GraphOptions;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.Ticket;
import org.junit.jupiter.api.Test;

class FlightClusterTest extends ClusterServerFixture {
    private static final String STORED = "{'graph': 'east', 'stored_query': 'stops'}",
            TABLE = "{'graph': 'east', 'type': 'Stop'}";

    @Test
    void aTicketOfOneReplicaReadsTheLatestCommitOnAnother() throws Exception {
        apply();
        Server first = replica(), second = replica();
        Ticket stored, table;
        try (var user = new Pilot(first, "user")) {
            stored = user.info(STORED).getEndpoints().getFirst().getTicket();
            table = user.info(TABLE).getEndpoints().getFirst().getTicket();
            user.put(TABLE, "name", "delay").send("s", 2, row -> row).finish();
        }
        first.close();

        assertThat(pilot("owner", second).get(stored).column("name")).containsExactlyInAnyOrder("s0", "s1");
        assertThat(pilot("owner", second).get(table).column("delay")).containsExactlyInAnyOrder("0", "1");
        assertRefused(NOT_FOUND, "stored query", () -> pilot("looker", second).get(stored));
        assertThat(pilot("looker", second).list("")).containsExactly("east/Stop");
        assertThat(pilot("user", second).list("")).containsExactly("east/Stop", "west/Stop");
    }

    @Test
    void aStoredReadAnswersInArrowOverHttpToo() throws Exception {
        applyAndServe();
        String accept = "Accept: " + ResultFormat.ARROW_MEDIA_TYPE;

        assertThat(as("user").post(ADD, PIER, accept).ok().at("affected_nodes")).isEqualTo(1);
        Client.Reply rows = as("user").post(STOPS, "", accept).ok();
        assertThat(rows.headers()).containsEntry("Content-Type", ResultFormat.ARROW_MEDIA_TYPE);
        assertThat(rows.body()).contains("omnigraph.query_name", "Pier");
    }

    /** The server is not given the time to poll. */
    @Test
    void eachCallFollowsADeploymentAtOnce() throws Exception {
        apply();
        Server replica = replica();
        Pilot owner = pilot("owner", replica), user = pilot("user", replica);
        user.get(TABLE);

        write("east.pg", SCHEMA.replace("}", "zone: I32? }"));
        apply();
        assertThat(owner.put(TABLE, "name", "zone").send("s", 1, _ -> 4).finish())
                .containsEntry("total_entities", 1);

        write("east.pg", SCHEMA.replace("}", "zone: I32? } node Depot { name: String }"));
        apply();
        assertThat(owner.list("")).contains("east/Depot");

        write("east.yaml", POLICY.replace("[owner, user]", "[owner]"));
        apply();
        assertRefused(NOT_FOUND, "graph not found", () -> user.get(TABLE));
    }

    @Test
    void anUploadFinishesUnderTheNewReleaseIfThatAllowsIt() throws Exception {
        apply();
        Server replica = replica();
        Pilot.Upload kept = pilot("owner", replica).put(TABLE, "name", "delay").send("a", 1, _ -> 1);
        Pilot.Upload revoked =
                pilot("user", replica).put(TABLE, "name", "delay").send("b", 1, _ -> 1);
        TestServer.await(() -> replica.engine().admission().uploads().inFlight() == 2);

        write("east.yaml", POLICY.replace("[owner, user]", "[owner]"));
        apply();
        // Refused by the policy, or by the graph that it no longer sees, if its upload had not yet been taken.
        assertThatThrownBy(revoked::finish).hasMessageMatching("(forbidden|not_found): .*");
        kept.send("c", 50_000, _ -> 1).finish();
        assertThat(pilot("owner", replica).get(TABLE).column("name"))
                .hasSize(50_001)
                .doesNotContain("b0");
    }

    @Test
    void aJwtIsTakenOverTlsEvenWhenAnUploadIsItsFirstUse() throws Exception {
        write("east.yaml", POLICY.replace("[owner, user]", "[\"principal:user\"]"));
        apply();
        TestIssuer issuer = closing(new TestIssuer());
        Tls files = TestCertificate.create(folder, "flight").files();
        Server secure = replica(
                Credentials.fromEnvironment(Map.of(), false, issuer.settings()),
                new Exposure(Set.of(), Set.of(), files, 0));
        byte[] certificate = Files.readAllBytes(files.certificate());
        Function<String, Pilot> bearing = token -> closing(new Pilot(
                secure,
                token,
                client -> client.useTls()
                        .location(Location.forGrpcTls(
                                "127.0.0.1", secure.flightPort().orElseThrow()))
                        .trustedCertificates(new ByteArrayInputStream(certificate))));

        Pilot user = bearing.apply(issuer.token("user"));
        assertThat(user.put(TABLE, "name", "delay").send("s", 50_000, _ -> 1).finish())
                .containsEntry("actor_id", "principal:user");
        assertThat(user.get(STORED).rows()).hasSize(50_000);
        String expired = TestIssuer.FIRST.sign(issuer.claims("user").put("exp", TestIssuer.inSeconds(-1)));
        assertRefused(
                UNAUTHENTICATED, "unauthorized: ", () -> bearing.apply(expired).get(STORED));
        assertRefused(UNAVAILABLE, "", () -> pilot(issuer.token("user"), secure).get(STORED));
    }

    private Server replica() {
        return replica(
                Credentials.tokens(Map.of("owner", "owner", "user", "user", "looker", "looker")),
                FlightTest.WITH_FLIGHT);
    }

    private Server replica(Credentials credentials, Exposure exposure) {
        Fleet own = closing(Fleet.open(root(), GraphOptions.defaults(), LENIENT));
        return closing(Server.start(
                new ServerConfig("127.0.0.1", 0, credentials, List.of(), Limits.defaults(), exposure), own));
    }

    private Pilot pilot(String token, Server at) {
        return closing(new Pilot(at, token));
    }
}
