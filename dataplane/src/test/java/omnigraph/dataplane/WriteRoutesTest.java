package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.add;
import static omnigraph.dataplane.TestServer.docks;
import static omnigraph.dataplane.TestServer.find;
import static omnigraph.dataplane.TestServer.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import omnigraph.dataplane.Client.Reply;
import org.junit.jupiter.api.Test;

/** Transactions, loads, idempotency keys and conditions, over a socket. */
class WriteRoutesTest extends ServerFixture {

    @Test
    void aTransactionIsOneCommitAndADryRunIsNone() throws IOException {
        Client client = as("writer");
        String before = headCommit();
        String body = """
                {"query": "query add($c: String) { insert Dock { code: $c } }",
                 "mutations": [{"query": "query link() { insert Near { from: \\"t1\\", to: \\"t2\\" } }"},
                               {"params": {"c": "t1"}}, {"params": {"c": "t2"}}]}""";

        Reply dry = client.post("transaction", with(body, "\"dry_run\": true")).ok();
        assertThat(dry.at("commit")).isNull();
        assertThat(headCommit()).isEqualTo(before);
        Reply real = client.post("transaction", body).ok();

        assertThat(real.at("commit", "parent_commit_id")).isEqualTo(before);
        assertThat(real.at("affected_nodes")).isEqualTo(2);
        assertThat(real.at("mutations")).isEqualTo(dry.at("mutations"));
        assertThat(((List<?>) real.at("mutations")).getFirst())
                .isEqualTo(Map.of("query_name", "link", "affected_nodes", 0, "affected_edges", 1));
    }

    @Test
    void aTransactionsErrorNamesItsMutation() throws IOException {
        Client client = as("writer");
        String before = headCommit();

        client.post(
                        "transaction",
                        "{\"mutations\": [%s, %s]}"
                                .formatted(add("u1", 1), add("u2", 1).replace("\"n\": 1", "\"n\": \"x\"")))
                .refused(400, "bad_request", "mutation 2: parameter 'n'");
        client.post("transaction", "{\"mutations\": [%s, {\"sql\": 1}]}".formatted(add("u1", 1)))
                .refused(400, "bad_request", "mutation 2");
        client.post("transaction", "{\"mutations\": []}").refused(400, "bad_request", "at least one");
        as("reader")
                .post("transaction", "{\"mutations\": [%s], \"dry_run\": true}".formatted(add("u1", 1)))
                .refused(403, "forbidden", "change");
        assertThat(headCommit()).isEqualTo(before);
    }

    @Test
    void everyWriteRouteRepeatsItsFirstAnswerToItsActorAlone() throws IOException {
        Map<String, String> writes = Map.of(
                "mutate", add("k1", 1),
                "transaction", "{\"mutations\": [%s]}".formatted(add("k2", 1)),
                "load", "{\"data\": \"%s\"}".formatted(docks("k3", 1).strip().replace("\"", "\\\"")),
                "load/ndjson", docks("k4", 1));
        for (var write : writes.entrySet()) {
            String key = "Idempotency-Key: é " + write.getKey();
            Reply first =
                    as("writer").post(write.getKey(), write.getValue(), key).ok();
            String head = headCommit();

            assertThat(as("writer")
                            .post(write.getKey(), write.getValue(), key.replace(": ", ": \"") + "\"")
                            .body())
                    .isEqualTo(first.body());
            as("writer")
                    .post(write.getKey(), write.getValue().replace("k", "other").replace("Docother", "Dock"), key)
                    .refused(409, "idempotency_conflict", "different write");
            assertThat(headCommit()).isEqualTo(head);
            assertThat(as("other")
                            .post(write.getKey(), write.getValue(), key)
                            .ok()
                            .at("commit", "actor_id"))
                    .isEqualTo("other");
        }
        as("writer")
                .post("mutate", add("k", 1), "Idempotency-Key: a", "Idempotency-Key: b")
                .refused(400, "bad_request", "only once");
        as("writer")
                .post("mutate", add("k", 1), "Idempotency-Key: " + "k".repeat(256))
                .refused(400, "bad_request", "255");
    }

    @Test
    void aConditionalWriteNeedsItsRouteItsHeaderAndItsHead() throws IOException {
        Client client = as("writer");
        String old = "Omnigraph-If-Graph-Commit: " + headCommit();
        client.post("mutate", add("c", 1), old).refused(400, "bad_request", "if-graph-commit");
        client.post("mutate/if-graph-commit", add("c", 1)).refused(400, "bad_request", "Omnigraph-If-Graph-Commit");
        for (String malformed :
                List.of("*", "\"" + headCommit() + "\"", "W/" + headCommit(), headCommit() + ", " + headCommit())) {
            client.post("mutate/if-graph-commit", add("c", 1), "Omnigraph-If-Graph-Commit: " + malformed)
                    .refused(400, "bad_request", "one commit id");
        }
        client.post("mutate/if-graph-commit", add("c", 1), old).ok();

        Reply late = client.post("mutate/if-graph-commit", add("c", 2), old)
                .refused(412, "precondition_failed", headCommit());
        assertThat(late.at("precondition_failure", "actual")).isEqualTo(headCommit());
        client.post("transaction/if-graph-commit", "{\"mutations\": [%s]}".formatted(add("c", 2)), old)
                .refused(412, "precondition_failed", "");
        client.sendHead(
                        "POST",
                        "load/ndjson/if-graph-commit",
                        old,
                        "Content-Length: 1000000000",
                        "Expect: 100-continue")
                .reply()
                .refused(412, "precondition_failed", "");
    }

    @Test
    void anInlineLoadMayBeLargerThanOtherBodies() throws IOException {
        String lines = docks("big", 5000).replace("\"", "\\\"").replace("\n", "\\n");
        Reply reply = as("writer")
                .post("load", "{\"mode\": \"insert\", \"data\": \"%s\"}".formatted(lines))
                .ok();

        assertThat(reply.at("total_entities")).isEqualTo(5000);
        assertThat(reply.at("mode")).isEqualTo("insert");
        assertThat(reply.at("uri")).isEqualTo("/graphs/bikes");
        as("writer")
                .sendHead("POST", "load", "Content-Length: " + ((32 << 20) + 1))
                .reply()
                .refused(413, "payload_too_large", "load_body_max_bytes");
        as("writer").post("load", "{\"data\": \"\\ud800\"}").refused(400, "bad_request", "surrogate");
    }

    @Test
    void csvIsReadAsItsParametersSay() throws IOException {
        Client client = as("writer");
        Reply headed = client.post(
                        "load/csv?type=Dock&mode=append",
                        "slots;code\r\n7;v1\r\n",
                        "Content-Type: text/csv; charset=utf-8")
                .ok();
        assertThat(headed.at("nodes")).isEqualTo(List.of(Map.of("name", "Dock", "entities_loaded", 1)));
        client.post("load/csv?type=node:Dock&columns=code,slots&delimiter=tab", "v2\t8\n")
                .ok();
        client.post("load/csv?type=Dock&columns=code,slots&header", "Name,Size\nv3,9\n")
                .ok();
        assertThat(client.post("load/csv?type=edge:Near", "from,to\nv1,v2\n")
                        .ok()
                        .at("edges"))
                .isEqualTo(List.of(Map.of("name", "Near", "entities_loaded", 1)));

        for (int i = 1; i <= 3; i++) {
            assertThat(client.post("query", find("v" + i)).ok().at("rows")).isEqualTo(List.of(Map.of("slots", 6 + i)));
        }
    }

    @Test
    void badCsvIsRefusedWithItsCause() throws IOException {
        Client client = as("writer");
        String before = headCommit();
        String rows = "code,slots\nw1,1\nw2,many\n";

        client.post("load/csv?type=Dock", rows).refused(400, "bad_request", "line 3: Dock.slots");
        client.post("load/csv", rows).refused(400, "bad_request", "'type'");
        client.post("load/csv?type=edge:Dock", rows).refused(400, "bad_request", "no edge type");
        client.post("load/csv?type=Dock&delimiter=ab", rows).refused(400, "bad_request", "one character");
        client.post("load/csv?type=Dock&header=false", rows).refused(400, "bad_request", "columns listed");
        client.post("load/csv?type=Dock", rows, "Content-Type: application/x-www-form-urlencoded")
                .refused(415, "unsupported_media_type", "text/csv");
        client.post("load/csv/if-graph-commit?type=Dock", rows, "Omnigraph-If-Graph-Commit: " + "0".repeat(26))
                .refused(412, "precondition_failed", before);
        as("reader").post("load/csv?type=Dock", rows).refused(403, "forbidden", "change");
        assertThat(headCommit()).isEqualTo(before);
    }

    @Test
    void anUnknownTypeOrColumnIsRefusedBeforeTheUploadAndTheFork() throws IOException {
        String[] asksFirst = {"Content-Length: 1000000000", "Expect: 100-continue"};
        as("writer").sendHead("POST", "load/csv?type=Duck", asksFirst).reply().refused(400, "bad_request", "`Dock`");
        as("writer")
                .sendHead("POST", "load/csv?type=Dock&columns=size&branch=sized&from=main", asksFirst)
                .reply()
                .refused(400, "bad_request", "no property");

        assertThat(graph.branches().exists("sized")).isFalse();
    }

    @Test
    void theKeyOfACsvLoadCoversHowItIsRead() throws IOException {
        Client client = as("writer");
        String key = "Idempotency-Key: csv";
        String path = "load/csv?type=Dock&columns=code,note";
        String rows = "x1,x2\nx3,x4\n";
        Reply first = client.post(path, rows, key).ok();

        assertThat(client.post(path, rows, key).body()).isEqualTo(first.body());
        for (String other : List.of(
                path + "&header",
                path + "&delimiter=;",
                path + "&mode=append",
                "load/csv?type=Dock&columns=note,code",
                "load/csv?type=Near&columns=code,note",
                "load/ndjson")) {
            client.post(other, rows, key).refused(409, "idempotency_conflict", "different write");
        }
        client.post(path, rows + "x5,x6\n", key).refused(409, "idempotency_conflict", "different write");
        assertThat(headCommit()).isEqualTo(first.at("commit", "graph_commit_id"));
    }
}
