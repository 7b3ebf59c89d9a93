package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.add;
import static omnigraph.dataplane.TestServer.docks;
import static omnigraph.dataplane.TestServer.find;
import static omnigraph.dataplane.TestServer.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import omnigraph.policy.Policy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest extends ServerFixture {
    @ParameterizedTest
    @ValueSource(strings = {"query", "mutate", "load/ndjson", "schema"})
    void everyRouteRefusesWhoeverDoesNotBelong(String route) throws IOException {
        String before = headCommit();
        assertThat(call(as(null), route).refused(401, "unauthorized", "Bearer").headers())
                .containsEntry("WWW-Authenticate", "Bearer");
        assertThat(call(as("wrong"), route)
                        .refused(401, "unauthorized", "not valid")
                        .headers())
                .containsEntry("WWW-Authenticate", "Bearer error=\"invalid_token\"");
        assertThat(call(as("stranger"), route).refused(404, "not_found", "graph not found"))
                .isEqualTo(call(as("writer"), "/graphs/absent/" + route));
        // Twice: once when Cedar is asked, and once when its answer is remembered.
        call(as("drafter"), route).refused(403, "forbidden", "'drafter'");
        call(as("drafter"), route).refused(403, "forbidden", "'drafter'");
        assertThat(headCommit()).isEqualTo(before);
    }

    @Test
    void aReaderCannotWriteAndACommitIsNoWayAroundItsBranch() throws IOException {
        as("reader").post("mutate", add("x", 1)).refused(403, "forbidden", "change on the branch 'main'");
        as("drafter")
                .post("query", with(find("d1"), "\"snapshot\":\"" + headCommit() + "\""))
                .refused(404, "not_found", "commit");
    }

    @Test
    void eachRequestOnAConnectionStandsOnItsOwnCredential() throws IOException {
        Client shared = as(null);
        shared.post("mutate", add("shared", 1), "Authorization: bearer writer").ok();
        shared.post("mutate", add("shared", 2)).refused(401, "unauthorized", "Bearer");
        shared.post("mutate", add("shared", 2), "Authorization: bearer writes").refused(401, "unauthorized", "valid");
        shared.post("mutate", add("shared", 2), "Authorization: bearer writes").refused(401, "unauthorized", "valid");
        shared.post("mutate", add("shared", 2), "Authorization: Bearer reader").refused(403, "forbidden", "reader");
        shared.get("schema", "Authorization: Basic reader").refused(401, "unauthorized", "form");
        shared.get("schema", "Authorization: Bearer reader", "Authorization: Bearer writer")
                .refused(401, "unauthorized", "one header");
    }

    @Test
    void ifActorAssertsAnIdentityAndNeverSuppliesOne() throws IOException {
        as("zoe").get("schema", "Omnigraph-If-Actor: zoë").ok();
        as("reader").get("schema", "Omnigraph-If-Actor: writer").refused(412, "actor_mismatch", "'reader'");
        as("reader").get("schema", "Omnigraph-If-Actor:").refused(400, "bad_request", "one actor");
        as(null).get("schema", "Omnigraph-If-Actor: reader", "Omnigraph-Http-Api: 1")
                .refused(401, "unauthorized", "Bearer");
    }

    @Test
    void eachGraphHasItsOwnPolicyAndNoneMeansNobody() throws IOException {
        Server two = closing(TestServer.start(
                TestServer.TOKENS,
                Limits.defaults(),
                new ServedGraph("my bikes", graph, Policy.parse(TestServer.POLICY, "p")),
                new ServedGraph("bare", graph, null)));
        Client client = as("writer", two);
        client.get("/graphs/my%20bikes/schema").ok();
        client.get("/graphs/bare/schema").refused(404, "not_found", "graph not found");
    }

    @Test
    void refusesToStartOnAMistake() {
        var guarded = new ServedGraph("bikes", graph, Policy.parse(TestServer.POLICY, "p"));
        assertThatThrownBy(() -> TestServer.start(Credentials.NONE, Limits.defaults(), guarded))
                .hasMessageContaining("without bearer tokens");
        assertThatThrownBy(() -> TestServer.start(TestServer.TOKENS, Limits.defaults(), guarded, guarded))
                .hasMessageContaining("two graphs");
        var taken = new ServerConfig(
                "127.0.0.1", server.port(), TestServer.TOKENS, List.of(guarded), Limits.defaults(), Exposure.DEFAULT);
        assertThatThrownBy(() -> Server.start(taken)).hasMessageContaining("cannot listen on 127.0.0.1:");
    }

    @Test
    void openModeServesProgramsButNotWebPages() throws IOException {
        Server open =
                closing(TestServer.start(Credentials.NONE, Limits.defaults(), new ServedGraph("bikes", graph, null)));
        Client client = as(null, open);
        assertThat(client.post("mutate", add("open", 1), "Content-Type: application/json")
                        .ok()
                        .at("actor_id"))
                .isNull();
        for (String header :
                List.of("Host: 127.0.0.1:80", "Host: [::1]:80", "Host: LOCALHOST", "Sec-Fetch-Site: none")) {
            client.get("schema", header).ok();
        }

        String before = headCommit();
        for (String host : List.of("page.example", "127.0.0.1.page.example", "localhost.page.example:80")) {
            client.get("schema", "Host: " + host).refused(403, "forbidden", "localhost");
        }
        for (String header : List.of("Origin: http://page.example", "Origin: null", "Sec-Fetch-Site: cross-site")) {
            client.post("mutate", add("x", 1), header).refused(403, "forbidden", "web page");
        }
        for (String type : List.of("text/plain", "application/x-www-form-urlencoded", "multipart/form-data")) {
            client.post("mutate", add("x", 1), "Content-Type: " + type)
                    .refused(415, "unsupported_media_type", "-H 'Content-Type: application/json'");
        }
        assertThat(headCommit()).isEqualTo(before);
    }

    private static Reply call(Client client, String path) throws IOException {
        if (path.endsWith("schema")) {
            return client.get(path);
        }
        return client.post(
                path, path.endsWith("query") ? find("d1") : path.endsWith("mutate") ? add("x", 1) : docks("x", 1));
    }
}
