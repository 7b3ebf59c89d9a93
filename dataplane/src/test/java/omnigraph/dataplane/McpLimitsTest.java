package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.graph.Graph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class McpLimitsTest extends ServerFixture {
    private static final String DOCKS = "query q() { match { $d: Dock } return { $d } order { $d.code } }";
    private static final String ENDLESS = new JsonObject(TestServer.ENDLESS).getString("query");
    private static final String SLOW = """
            query q() {
              match { $a: Dock $b: Dock $c: Dock  $a.slots < $b.slots  $b.slots < $c.slots  $a.note > $c.note }
              return { count($a) }
            }""";

    @Test
    void rowsThatWereCutAreReadFromAnOffset() throws IOException {
        McpClient client = McpClient.ofBikes(as("reader"));
        var rows = new JsonArray();
        JsonObject part = client.ok("query", "query", DOCKS);
        while (part.containsKey("truncated")) {
            assertThat(part.encode()).hasSizeBetween(95 << 10, 97 << 10);
            rows.addAll(part.getJsonArray("rows"));
            assertThat(part.getJsonObject("truncated").getInteger("next_offset"))
                    .isEqualTo(rows.size());
            part = client.ok(
                    "query", "query", DOCKS, "offset", rows.size(), "snapshot", part.getString("graph_commit_id"));
        }
        rows.addAll(part.getJsonArray("rows"));

        Client.Reply whole =
                client.http().post("query", JsonObject.of("query", DOCKS).encode());
        assertThat(rows).isEqualTo(new JsonObject(whole.body()).getJsonArray("rows"));
        assertThat(part.getInteger("row_count")).isEqualTo(rows.size());
    }

    @Test
    void aQueryOfMillionsOfRowsIsStoppedAtTheCut() throws Exception {
        JsonObject part = McpClient.ofBikes(as("reader")).ok("query", "query", ENDLESS);
        assertThat(part.getJsonObject("truncated").getString("note")).contains("offset", "snapshot");
        TestServer.await(() -> server.engine().admission().inFlight() == 0);
    }

    @Test
    void aPageIsShortenedAndKeepsItsToken() throws IOException {
        McpClient client = McpClient.ofBikes(as("reader"));
        String load = graph.commits().history("main").toList().reversed().get(1).id();
        int changes = 0;
        String token = null;
        do {
            JsonObject page = client.ok("commits_changes", "commit_id", load, "limit", 2000, "page_token", token);
            assertThat(page.encode()).hasSizeLessThan(97 << 10);
            assertThat(page.containsKey("truncated") || !page.containsKey("next_page_token"))
                    .isTrue();
            changes += page.getJsonArray("changes").size();
            token = page.getString("next_page_token");
        } while (token != null);
        assertThat(changes).isEqualTo(TestServer.DOCKS);
    }

    @Test
    void whatCannotBeCutSmallEnoughIsRefused() throws IOException {
        McpClient client = clientWith(Limits.defaults().with(Limit.MCP_RESULT_MAX_BYTES, 200));
        for (JsonObject error : List.of(
                client.refused(null, "An `offset` of 1 skips it", "query", "query", DOCKS),
                client.refused(null, "mcp_result_max_bytes (200)", "changes_poll", "start", "beginning"))) {
            assertThat(error.getString("code")).isEqualTo("result_too_large");
        }

        for (int i = 0; i < 9; i++) {
            client.ok("branches_create", "name", "a-rather-long-name-of-a-branch-" + i);
        }
        JsonObject first = client.ok("branches_list");
        JsonObject rest = client.ok(
                "branches_list", "offset", first.getJsonArray("branches").size());
        assertThat(first.getJsonArray("branches").addAll(rest.getJsonArray("branches")))
                .doesNotHaveDuplicates()
                .hasSize(10);
    }

    @Test
    void conflictsAreCut(@TempDir Path folder) throws IOException {
        Graph own = closing(TestServer.graph(folder));
        McpClient client = McpClient.ofBikes(as("writer", closing(TestServer.start(own, Limits.defaults()))));
        String update = "query q($n: String) { update Dock set { note: $n } where slots < %d }";
        client.ok("branches_create", "name", "rival");
        client.ok("mutate", "query", update.formatted(50), "params", Map.of("n", "ours"));
        client.ok("mutate", "query", update.formatted(50), "params", Map.of("n", "theirs"), "branch", "rival");

        JsonObject error = client.refused(409, "fit here", "branches_merge", "source", "rival");
        assertThat(error.encode()).hasSizeBetween(80 << 10, 97 << 10);
        assertThat(error.getBoolean("merge_conflicts_truncated")).isTrue();

        client.ok("mutate", "query", update.formatted(1), "params", Map.of("n", "x".repeat(100_000)));
        JsonArray huge = client.refused(409, "Only 1 fit", "mutate", "query", "branch merge rival")
                .getJsonArray("merge_conflicts");
        assertThat(huge.getJsonObject(0).fieldNames()).contains("entity_id").doesNotContain("target");
    }

    @Test
    void admissionAndTheBodyLimitApply() throws IOException {
        McpClient client = clientWith(Limits.defaults().with(Limit.WRITE_INFLIGHT_MAX, 0));
        assertThat(client.refused(429, "write_inflight_max", "branches_create", "name", "x")
                        .getJsonObject("disposition")
                        .getString("action"))
                .isEqualTo("retry");
        assertThat(client.http()
                        .sendHead("POST", "/mcp", "Content-Length: 2000000")
                        .reply()
                        .status())
                .isEqualTo(413);
    }

    @Test
    void aReadIsStoppedWhenItsClientLeavesOrItsWaitEnds() throws Exception {
        Client leaving = as("reader").sendPost("/mcp?graph=bikes", McpClient.call("query", "query", SLOW));
        TestServer.await(() -> server.engine().admission().reads().inFlight() == 1);
        leaving.close();
        TestServer.await(() -> server.engine().admission().inFlight() == 0);

        Server impatient =
                serverWith(Limits.defaults().with(Limit.MCP_WAIT_SECONDS, 1).with(Limit.QUERY_TIMEOUT_SECONDS, 1000));
        JsonObject error =
                McpClient.ofBikes(as("reader", impatient)).refused(null, "mcp_wait_seconds", "query", "query", SLOW);
        assertThat(error.getString("code")).isEqualTo("deadline_exceeded");
        TestServer.await(() -> impatient.engine().admission().inFlight() == 0);
    }

    @Test
    void aWritePastTheWaitGoesOnAndItsKeyFindsIt() throws Exception {
        Server impatient =
                serverWith(Limits.defaults().with(Limit.MCP_WAIT_SECONDS, 1).with(Limit.WRITE_THREADS, 1));
        McpClient client = McpClient.ofBikes(as("writer", impatient));
        var held = new CountDownLatch(1);
        impatient.engine().writes().shareOf("writer").execute(() -> Uninterruptibles.awaitUninterruptibly(held));
        Object[] load = {"mode", "append", "data", TestServer.docks("late", 1), "idempotency_key", "late"};
        String before = headCommit();

        JsonObject error = client.refused(500, "may or may not", "load", load);
        held.countDown();
        assertThat(error.getString("code")).isEqualTo("outcome_unknown");
        TestServer.await(() -> !headCommit().equals(before));
        assertThat(client.ok("load", load).getJsonObject("commit").getString("graph_commit_id"))
                .isEqualTo(headCommit());
    }

    private McpClient clientWith(Limits limits) throws IOException {
        return McpClient.ofBikes(as("writer", serverWith(limits)));
    }
}
