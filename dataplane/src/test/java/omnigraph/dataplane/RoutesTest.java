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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesTest extends ServerFixture {
    @Test
    void aReadIsTheSameColdAndWarm() throws IOException {
        Client client = as("reader");
        Reply cold = client.post("query", find("d7")).ok();
        assertThat(cold.at())
                .isEqualTo(Map.of(
                        "query_name", "find",
                        "target", Map.of("branch", "main"),
                        "graph_commit_id", headCommit(),
                        "columns", List.of("slots"),
                        "rows", List.of(Map.of("slots", 7)),
                        "row_count", 1));
        assertThat(cold.headers()).containsKey("Content-Length").containsEntry("Content-Type", "application/json");
        assertThat(client.post("query", find("d7"))).isEqualTo(cold);
    }

    @Test
    void aWriteHasAReceiptAndTheCommitBeforeItStaysReadable() throws IOException {
        Client client = as("writer");
        String before = headCommit();
        Reply change = client.post("mutate", add("new 🚲", 3)).ok();
        assertThat(change.at("affected_nodes")).isEqualTo(1);
        assertThat(change.at("actor_id")).isEqualTo("writer");
        assertThat(change.at("commit", "graph_commit_id")).isEqualTo(headCommit());
        assertThat(change.at("commit", "parent_commit_id")).isEqualTo(before);
        assertThat(change.at("commit", "actor_id")).isEqualTo("writer");
        assertThat(change.body()).contains("\"graph_branch\":null");

        assertThat(client.post("query", find("new 🚲")).ok().at("row_count")).isEqualTo(1);
        Reply past = client.post("query", with(find("new 🚲"), "\"snapshot\":\"" + before + "\""))
                .ok();
        assertThat(past.at("row_count")).isEqualTo(0);
        assertThat(past.at("target")).isEqualTo(Map.of("snapshot", before));
    }

    @Test
    void aWriteThatChangesNothingHasNoCommit() throws IOException {
        Reply change = as("writer").post("mutate", """
                {"query": "query drop() { delete Dock where code = \\"absent\\" }"}""").ok();
        assertThat(change.body()).contains("\"commit\":null");
    }

    @Test
    void aLoadEchoesItsModeAndCountsItsRecords() throws IOException {
        Client client = as("writer");
        String records = docks("load", 2) + "{\"edge\":\"Near\",\"from\":\"load0\",\"to\":\"load1\"}\n";
        Reply load = client.post("load/ndjson?mode=insert&branch=main", records, "Content-Type: application/x-ndjson")
                .ok();
        assertThat(load.at("mode")).isEqualTo("insert");
        assertThat(load.at("nodes")).isEqualTo(List.of(Map.of("name", "Dock", "entities_loaded", 2)));
        assertThat(load.at("total_entities")).isEqualTo(3);
        assertThat(load.at("commit", "graph_commit_id")).isEqualTo(headCommit());

        Reply again = client.post("load/ndjson?mode=append", docks("load", 1)).refused(409, "conflict", "load0");
        assertThat(again.at("key_conflict", "type_name")).isEqualTo("Dock");
        assertThat(client.post("load/ndjson", docks("load", 1)).ok().at("mode")).isEqualTo("merge");
    }

    @Test
    void servesTheSchemaAndAnswersProbesWithoutACredential() throws IOException {
        assertThat(as("reader").get("schema").ok().at("schema_source")).isEqualTo(TestServer.SCHEMA);
        Client anonymous = as(null);
        anonymous.sendHead("HEAD", "/healthz").head().ok();
        assertThat(anonymous.get("/healthz").ok().at("version")).asString().matches("\\d+\\.\\d+\\.\\d+.*");
        assertThat(anonymous.get("/readyz").ok().at("ready_graph_count")).isEqualTo(1);
    }

    @Test
    void aQueryThatDoesNotCompileSaysWhere() throws IOException {
        Reply reply = as("reader")
                .post("query", "{\"query\": \"query q() {\\n match { $d: Dok } return { $d.code } }\"}")
                .refused(400, "bad_request", "Dok");
        assertThat(reply.at("diagnostic", "position", "line")).isEqualTo(2);
        assertThat(reply.at("diagnostic", "code")).isNotNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            query  | ``                                                  | must be a JSON object
            query  | []                                                  | must be a JSON object
            query  | {"query": "q"                                       | ends too soon
            query  | {"query": q}                                        | line 1, column
            query  | {"query": "q"} {}                                   | more text follows
            query  | {}                                                  | needs the key 'query'
            query  | {"query": 1}                                        | 'query' must be a JSON string
            query  | {"query": "q", "params": []}                        | 'params' must be a JSON object
            query  | {"query": "q", "parms": {}}                         | unknown key 'parms'
            query  | {"query": "q", "query": "r"}                        | 'query' appears twice
            query  | {"query": "q", "params": {"a": null, "a": 2}}       | 'a' appears twice
            query  | {"query": "q", "branch": "main", "snapshot": "x"}   | not both
            query  | {"query": "q", "branch": " main"}                   | branch name
            query  | {"query": "q", "branch": "a\\nb"}                   | branch name
            query  | {"query": "q", "settings": {"speed": 1}}            | unknown setting "speed"
            query  | {"query": "q", "settings": {"query_memory_bytes": 0}}           | the least value is 1
            mutate | {"query": "q", "snapshot": "x"}                     | unknown key 'snapshot'
            mutate?branch=draft           | {"query": "q"}               | unknown query parameter 'branch'
            load/ndjson?mode=sideways     | {}                           | unknown load mode
            load/ndjson?mode=a&mode=b     | {}                           | appears twice
            load/ndjson?branch=           | {}                           | branch name
            load/ndjson?branch=%zz        | {}                           | malformed
            load/ndjson                   | {"type": "Dok", "data": {}}  | line 1
            """)
    void aBadRequestIsNamedAndLeavesTheConnectionUsable(String route, String body, String message) throws IOException {
        Client client = as("writer");
        String before = headCommit();
        client.post(route, body).refused(400, "bad_request", message);
        assertThat(client.post("query", find("d1")).ok().at("graph_commit_id")).isEqualTo(before);
    }

    @Test
    void theEnginesRefusalsKeepTheirMeaning() throws IOException {
        Client client = as("writer");
        client.post("query", add("x", 1)).refused(400, "bad_request", "mutate");
        client.post("mutate", find("x")).refused(400, "bad_request", "query");
        client.post("mutate", add("x", 101)).refused(400, "bad_request", "slots");
        client.post("query", with(find("x"), "\"branch\":\"absent\"")).refused(404, "not_found", "absent");
        client.post("query", with(find("x"), "\"snapshot\":\"absent\"")).refused(404, "not_found", "absent");
        client.post("query", "{\"params\":{\"a\":" + "[".repeat(100_000)).refused(400, "bad_request", "nesting");
    }

    @Test
    void aRequestCanLowerItsLimits() throws IOException {
        Client client = as("writer");
        String sort = """
                {"query": "query q() { match { $d: Dock } return { $d.note } order { $d.note desc } }"}""";
        client.post("query", with(sort, "\"settings\":{\"engine\":\"v2\"}")).ok();
        client.post("query", with(sort, "\"settings\":{\"query_memory_bytes\":99999999999}"))
                .refused(400, "bad_request", "at most");
        Reply reply = client.post("query", with(sort, "\"settings\":{\"query_memory_bytes\":1000}"))
                .refused(413, "payload_too_large", "query_memory_bytes");
        assertThat(reply.at("resource_limit", "limit")).isEqualTo(1000);
        client.post("mutate", with(add("x", 1), "\"settings\":{\"write_max_bytes\":10}"))
                .refused(413, "payload_too_large", "write_max_bytes");
    }

    @Test
    void unknownRoutesAndMethodsGetJson() throws IOException {
        Client client = as("reader");
        client.get("/").refused(404, "not_found", "no route");
        client.get("nowhere").refused(404, "not_found", "no route");
        client.get("/graphs/bikes").refused(404, "not_found", "no route");
        client.get("/graphs/%zz/schema").refused(400, "bad_request", "escape");
        assertThat(client.get("query").refused(405, "method_not_allowed", "GET").headers())
                .containsEntry("Allow", "POST");
        assertThat(client.post("/healthz", "").headers()).containsEntry("Allow", "GET, HEAD");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Content-Length: many", "Content-Length: -1", "Bad Header: 1"})
    void malformedHttpGetsJsonAndIsHungUpOn(String header) throws IOException {
        Client client = as("reader");
        client.sendHead("POST", "query", header).reply().refused(400, "bad_request", "not valid HTTP");
        assertThat(client.isHungUpOn()).isTrue();
    }

    @Test
    void takesWhatCurlSendsOrNamesTheFix() throws IOException {
        Client client = as("writer");
        String form = "Content-Type: application/x-www-form-urlencoded";
        client.post("query", find("d1"), form).ok();
        client.post("query", "\uFEFF" + find("d1"), "Content-Type: Application/JSON; charset=utf-8")
                .ok();
        client.post("query", find("d1"), "Content-Encoding: gzip").refused(415, "unsupported_media_type", "gzip");
        client.post("load/ndjson", docks("x", 1), form).refused(415, "unsupported_media_type", "--data-binary");
    }

    @Test
    void checksTheContractHeaderAndRefusesPromisesItCannotKeep() throws IOException {
        Client client = as("writer");
        String before = headCommit();
        String contract = "Omnigraph-Http-Api: 0.14";
        client.get("schema", contract).ok();
        client.get("schema", "Omnigraph-Http-Api: 0.13").refused(400, "api_contract_mismatch", "0.14");
        client.get("schema", contract, contract).refused(400, "api_contract_mismatch", "once");
        client.post("load/ndjson", docks("x", 1), "Omnigraph-If-Graph-Commit: " + before)
                .refused(400, "bad_request", "Omnigraph-If-Graph-Commit");
        assertThat(headCommit()).isEqualTo(before);
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrder() throws IOException {
        Client client = as("writer");
        client.sendPost("mutate", add("piped", 9))
                .sendPost("nowhere", "{}")
                .sendPost("load/ndjson", docks("piped", 1))
                .sendPost("query", find("piped"));
        client.reply().ok();
        client.reply().refused(404, "not_found", "no route");
        client.reply().ok();
        assertThat(client.reply().ok().at("rows")).isEqualTo(List.of(Map.of("slots", 9)));
    }
}
