package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static omnigraph.dataplane.TestServer.add;
import static omnigraph.dataplane.TestServer.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import omnigraph.admission.Limits;
import omnigraph.async.wire.Json;
import omnigraph.dataplane.Client.Reply;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.reclaim.CleanupOptions;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Policy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeRoutesTest extends ServerFixture {
    private static final String FILES = "node File { name: String @key  body: Blob? }";

    @Test
    void aChangeHasItsTypeAndBothImages() throws IOException {
        Client client = as("writer");
        String base = fork(client, "shape");
        String commit = write(client, "shape", """
                update Dock set { slots: 7 } where code = 'd1'
                insert Near { from: 'd1', to: 'd2' }""");

        Reply reply = client.get("commits/" + commit + "/changes?set=change_lineage=auto")
                .ok();

        assertThat(reply.body())
                .startsWith(
                        "{\"cause\":{\"graph_commit_id\":\"%s\",\"parent_commit_id\":\"%s\",".formatted(commit, base))
                .contains("\"authored_branch\":\"shape\",\"actor_id\":\"writer\"")
                .containsPattern(
                        "\\[\\{\"kind\":\"node\",\"type\":\\{\"id\":\"\\d+\",\"name\":\"Dock\"},\"id\":\"d1\",\"op\":\"update\"")
                .contains("\"after\":{\"properties\":{\"code\":\"d1\",\"slots\":7,\"note\":\"0")
                .endsWith(
                        "\"op\":\"insert\",\"after\":{\"endpoints\":{\"from\":\"d1\",\"to\":\"d2\"},\"properties\":{}}}]}");
        client.post("mutate", add("elsewhere", 1)).ok();
        Reply sinceBase = client.get("branches/diff?source=shape").ok();
        assertThat(sinceBase.at("changes")).isEqualTo(reply.at("changes"));
        assertThat(sinceBase.at("base_commit_id")).isEqualTo(base);
        assertThat(ids(client.get("diff?from=shape&to=main&op=insert&op=update&type=Dock&type=Near")))
                .containsExactly("d1", "elsewhere");
    }

    @Test
    void pagesJoinUpAndAStatementGivesThemAll() throws IOException {
        Client client = as("writer");
        fork(client, "paged");
        write(client, "paged", "update Dock set { slots: 100 } where slots < 60");

        List<Object> paged = new ArrayList<>();
        for (String more = ""; more != null; ) {
            Reply page =
                    client.get("branches/diff?source=paged&limit=500" + more).ok();
            paged.addAll((List<?>) page.at("changes"));
            more = page.at("next_page_token") == null ? null : "&page_token=" + page.at("next_page_token");
        }
        Reply rows = client.post("query", "{\"query\": \"branch diff paged into main\"}")
                .ok();

        assertThat(paged).hasSizeGreaterThanOrEqualTo(1200).isEqualTo(rows.at("rows"));
        assertThat(rows.at("row_count")).isEqualTo(paged.size());
        assertThat(rows.at("page", "base_commit_id")).isEqualTo(headCommit());
    }

    @Test
    void theFeedStopsBeforeAChangeOfSchemaUnlessAskedToCrossIt() throws IOException {
        Client client = as("writer");
        fork(client, "renamed");
        Object cursor = client.get("changes?branch=renamed").ok().at("cursor");
        write(client, "renamed", "insert Dock { code: 'x' }");
        graph.applySchema(
                WriteOptions.DEFAULT.withBranch("renamed"),
                TestServer.SCHEMA.replace("note: String?", "remark: String? @rename_from(\"note\")"),
                DataLoss.ALLOWED);

        Reply before = client.get("changes?branch=renamed&cursor=" + cursor).ok();
        String rest = "changes?branch=renamed&cursor=" + before.at("cursor");

        assertThat((List<?>) before.at("blocks")).hasSize(1);
        assertThat(before.at("caught_up")).isEqualTo(false);
        assertThat(client.get(rest).refused(409, "conflict", "cross_schema").at("change_diff_refusal", "reason"))
                .isEqualTo("schema_boundary");
        assertThat(client.get(rest + "&cross_schema=true").ok().body())
                .contains("\"name\":\"Dock\"},\"property\":\"remark\",\"from\":\"note\"", "\"caught_up\":true");
    }

    @Test
    void mistakesAreNamed() throws IOException {
        Client client = as("reader");
        client.get("diff?to=main").refused(400, "bad_request", "'from'");
        client.get("diff?from=nowhere&to=main").refused(404, "not_found", "nowhere");
        client.get("diff?from=main&to=main&limit=0").refused(400, "bad_request", "at least 1");
        client.get("diff?from=main&to=main&limit=8193").refused(413, "payload_too_large", "8192");
        client.get("diff?from=main&to=main&limit=1&limit=2").refused(400, "bad_request", "twice");
        client.get("diff?from=main&to=main&set=a=b").refused(400, "bad_request", "unknown query parameter");
        client.get("changes?set=nothing=1").refused(400, "bad_request", "nothing");
        client.get("changes?op=upsert").refused(400, "bad_request", "upsert");
        client.get("changes?type=Dokc").refused(400, "bad_request", "Dock");
        client.get("changes?start=later").refused(400, "bad_request", "later");
        client.get("changes?start=now&cursor=c").refused(400, "bad_request", "only one");
        client.get("changes?cursor=c").refused(400, "bad_request", "change cursor rejected:");
        client.get("changes?branch=nowhere", "Accept: text/event-stream").refused(404, "not_found", "nowhere");
    }

    @Test
    void nothingIsShownOfABranchThatMayNotBeRead() throws IOException {
        Client writer = as("writer");
        String hidden = write(writer, "main", "insert Dock { code: 'gone' }");
        write(writer, "main", "delete Dock where code = 'gone'");
        Client drafter = as("drafter");
        String base = fork(drafter, "own");
        fork(drafter, "untouched");
        String own = write(drafter, "own", "insert Dock { code: 'one' } insert Dock { code: 'two' }");

        assertThat(ids(drafter.get("commits/" + own + "/changes"))).containsExactly("one", "two");
        assertThat(ids(drafter.get("branches/diff?source=own&target=untouched")))
                .containsExactly("one", "two");
        assertThat((List<?>) drafter.get("changes?branch=own&start=after:" + base)
                        .ok()
                        .at("blocks"))
                .hasSize(1);

        drafter.get("commits/" + hidden + "/changes").refused(404, "not_found", hidden);
        drafter.get("diff?from=main&to=own").refused(404, "not_found", "main");
        drafter.get("diff?from=" + hidden + "&to=own").refused(404, "not_found", hidden);
        drafter.get("branches/diff?source=own").refused(403, "forbidden", "main");
        drafter.post("query", "{\"query\": \"branch diff own\"}").refused(403, "forbidden", "main");
        drafter.get("changes").refused(403, "forbidden", "main");
        drafter.get("changes", "Accept: text/event-stream").refused(403, "forbidden", "main");
        drafter.get("changes?branch=own&start=beginning").refused(403, "forbidden", "after:" + base);
        drafter.get("changes?branch=own&start=after:" + hidden).refused(403, "forbidden", "after:" + base);
        drafter.post("changes/baseline", "{\"branch\": \"own\"}").refused(403, "forbidden", "export");

        String pages = "diff?from=untouched&to=own&limit=1";
        String token = (String) drafter.get(pages).ok().at("next_page_token");
        assertThat(ids(drafter.get(pages + "&page_token=" + token))).containsExactly("two");
        drafter.get(pages + "&page_token=" + token.replace(base, hidden)).refused(404, "not_found", hidden);
    }

    @Test
    void aBaselineLeadsToAFeedWhoseBlobsStreamOrAreDescribed(@TempDir Path folder) throws IOException {
        Graph files = closing(Graph.create(folder.resolve("files"), FILES, GraphOptions.defaults()));
        Client client = as("writer", serve(files));
        String commit = write(client, "main", "insert File { name: 'a' }");
        byte[] content = new byte[1_000_000];
        new Random(1).nextBytes(content);

        List<String> lines = client.post("changes/baseline", "{\"op\": [\"update\"]}")
                .ok()
                .body()
                .lines()
                .toList();
        Commit upload = put(files, content);
        var baseline = (Map<?, ?>) Json.parseObject(lines.getLast().getBytes(UTF_8), "the last line")
                .get("baseline");
        String feed = "changes?op=update&cursor=" + baseline.get("resume_cursor");

        assertThat(lines).hasSize(2).first().isEqualTo("{\"type\":\"File\",\"id\":\"a\",\"data\":{\"name\":\"a\"}}");
        assertThat(baseline.get("snapshot_commit_id")).isEqualTo(commit);
        Reply inline = client.get(feed).ok();
        assertThat(inline.at("caught_up")).isEqualTo(true);
        assertThat(inline.body())
                .contains(upload.id(), "\"before\":{\"properties\":{\"name\":\"a\",\"body\":null}}")
                .contains("\"body\":\"base64:%s\"},\"media_types\":{\"body\":\"image/png\"}"
                        .formatted(Base64.getEncoder().encodeToString(content)));
        assertThat(client.get(feed + "&blobs=describe").ok().body())
                .containsPattern("\"body\":\\{\"size\":1000000,\"sha256\":\"\\w{64}\",\"media_type\":\"image/png\"}");
    }

    @Test
    void aPageThatIsBeingSentKeepsItsBlobsFromACleanup(@TempDir Path folder) throws Exception {
        Graph files = closing(Graph.create(folder.resolve("files"), FILES, GraphOptions.defaults()));
        Server served = serve(files);
        Client client = as("writer", served);
        write(client, "main", "insert File { name: 'a' }");
        Object cursor = client.get("changes").at("cursor");
        byte[] content = new byte[30 << 20];
        put(files, content);
        String replaced = put(files, new byte[] {1, 2, 3}).id();
        write(client, "main", "delete File where name = 'a'");
        write(client, "main", "insert File { name: 'b' }");
        Reply head = client.sendHead("GET", "commits/" + replaced + "/changes")
                .head()
                .ok();

        var cleanup = CompletableFuture.supplyAsync(() -> files.maintenance()
                .cleanup(CleanupOptions.keeping(1).withGrace(Duration.ZERO).confirmed()));
        Client other = as("reader", served);
        while (other.get("commits/" + replaced).status() != 410) {
            Thread.sleep(5);
        }

        assertThat(as("writer", served)
                        .post("branches", "{\"name\": \"late\", \"from_commit\": \"%s\"}".formatted(replaced))
                        .refused(410, "branch_start_refusal", replaced)
                        .at("branch_start_refusal", "reason"))
                .isEqualTo("not_retained");
        assertThat(cleanup).isNotDone();
        assertThat(client.body(head))
                .hasSizeGreaterThan(content.length)
                .endsWith("\"body\":\"base64:AQID\"},\"media_types\":{\"body\":\"image/png\"}}}]}");
        cleanup.join();
        assertThat(other.get("changes?cursor=" + cursor)
                        .refused(410, "change_feed_gap", "baseline")
                        .at("change_feed_gap", "cursor"))
                .isEqualTo(cursor);
    }

    private Server serve(Graph files) {
        var policy = Policy.parse(TestServer.POLICY.replace("actions: [read]", "actions: [read, export]"), "policy");
        return closing(TestServer.start(TestServer.TOKENS, Limits.defaults(), new ServedGraph("bikes", files, policy)));
    }

    private static Commit put(Graph files, byte[] content) {
        return files.putBlob(
                        WriteOptions.DEFAULT,
                        BlobSelector.node("File", "a", "body"),
                        new ByteArrayInputStream(content),
                        "image/png",
                        BlobCondition.ALWAYS)
                .commit();
    }

    private static String fork(Client client, String name) throws IOException {
        return (String) client.post("branches", "{\"name\": \"%s\"}".formatted(name))
                .ok()
                .at("from_commit_id");
    }

    private static String write(Client client, String branch, String statements) throws IOException {
        String body = "{\"query\": \"query q() { %s }\"}"
                .formatted(statements.replace("'", "\\\"").replace('\n', ' '));
        return (String) client.post("mutate", with(body, "\"branch\": \"" + branch + "\""))
                .ok()
                .at("commit", "graph_commit_id");
    }

    private static List<Object> ids(Reply diff) {
        return ((List<?>) diff.ok().at("changes"))
                .stream().<Object>map(change -> ((Map<?, ?>) change).get("id")).toList();
    }
}
