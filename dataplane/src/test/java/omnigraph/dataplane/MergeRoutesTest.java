package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.add;
import static omnigraph.dataplane.TestServer.find;
import static omnigraph.dataplane.TestServer.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Policy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MergeRoutesTest extends ServerFixture {
    /** Both may merge anything. The drafter reads only what is unprotected, and the other nothing. */
    private static final String NARROW_READERS = """
            version: 1
            groups: {mergers: [drafter, other], drafters: [drafter]}
            protected_branches: [main]
            rules:
              - {id: merge, allow: {actors: {group: mergers}, actions: [branch_merge, change]}}
              - {id: read, allow: {actors: {group: drafters}, actions: [read], branch_scope: unprotected}}
            """;

    private Client writer;

    @BeforeEach
    void connect() throws IOException {
        writer = as("writer");
    }

    @Test
    void aMergeIsPreviewedMadeOnceAndFindsItsBase() throws IOException {
        String base = headCommit();
        fork("plain");
        Object source = write("plain", add("plain", 1));

        Reply found = as("reader").get("branches/merge-base?source=plain").ok();
        assertThat(found.at("merge_base", "graph_commit_id")).isEqualTo(base);
        assertThat(found.at("source_commit_id")).isEqualTo(source);
        assertThat(merge(as("reader"), "'source': 'plain', 'dry_run': true")
                        .ok()
                        .body())
                .isEqualTo(
                        json(
                                "{'source':'plain','target':'main','outcome':'fast_forward','commit':null,'actor_id':'reader','dry_run':true}"));
        merge(as("reader"), "'source': 'plain'").refused(403, "forbidden", "branch_merge");
        writer.post(
                        "branches/merge/if-graph-commit",
                        json("{'source': 'plain'}"),
                        "Omnigraph-If-Graph-Commit: " + source)
                .refused(412, "precondition_failed", base);
        assertThat(headCommit()).isEqualTo(base);

        Reply merged = merge(writer, "'source': 'plain', 'settings': {'merge_lineage': 'on'}", "Idempotency-Key: plain")
                .ok();

        assertThat(merged.at("commit", "merged_parent_commit_id")).isEqualTo(source);
        assertThat(writer.get("commits/" + headCommit()).at()).isEqualTo(merged.at("commit"));
        assertThat(merge(writer, "'source': 'plain'", "Idempotency-Key: plain").body())
                .isEqualTo(merged.body());
        assertThat(merge(writer, "'source': 'plain', 'prefer': 'source'", "Idempotency-Key: plain")
                        .status())
                .isEqualTo(409);
        assertThat(merge(writer, "'source': 'plain'").at("outcome")).isEqualTo("already_up_to_date");
    }

    @Test
    void aConflictShowsThreeValuesAndOptionsSettleIt() throws IOException {
        write("main", add("both", 1));
        fork("rival");
        write("rival", set("both", "slots: 2, note: \\\"n\\\""));
        write("main", set("both", "slots: 3"));

        Reply refused = merge(writer, "'source': 'rival', 'granularity': 'property'")
                .refused(409, "conflict", "differ in slots");

        assertThat(refused.body())
                .contains(
                        json("'entity_kind':'node','type_name':'Dock','entity_id':'both','kind':'divergent_update'"),
                        json("'base':{'properties':{'code':'both','slots':1,'note':null}},"
                                + "'source':{'properties':{'code':'both','slots':2,'note':'n'}},"
                                + "'target':{'properties':{'code':'both','slots':3,'note':null}}"));
        merge(writer, "'source': 'rival', 'granularity': 'property', 'prefer': 'target'")
                .ok();
        assertThat(writer.post("query", find("both").replace("$d.slots as slots", "$d.slots as s, $d.note as n"))
                        .body())
                .contains(json("{'s':3,'n':'n'}"));
    }

    @Test
    void theSourceIsDeletedIfItMayBeAndARepeatSaysTheSame() throws IOException {
        fork("done");
        write("done", add("done", 1));

        Reply kept = merge(as("other", narrow()), "'source': 'done', 'delete_branch': true")
                .ok();
        assertThat(kept.at("branch_deleted")).isEqualTo(false);
        assertThat(kept.at("branch_delete_error_details", "code")).isEqualTo("forbidden");

        Reply deleted = merge(writer, "'source': 'done', 'delete_branch': true", "Idempotency-Key: done")
                .ok();
        assertThat(deleted.at("branch_deleted")).isEqualTo(true);
        assertThat(graph.branches().exists("done")).isFalse();
        fork("done");
        assertThat(merge(writer, "'source': 'done', 'delete_branch': true", "Idempotency-Key: done")
                        .body())
                .isEqualTo(deleted.body());
        assertThat(graph.branches().exists("done"))
                .as("a new branch of that name")
                .isTrue();
    }

    @Test
    void aMergeAsACommitWaitsToBePublished() throws IOException {
        String before = headCommit();
        fork("staged");
        write("staged", add("staged", 1));

        Object id = merge(writer, "'source': 'staged', 'as_commit': true").ok().at("commit", "graph_commit_id");

        assertThat(headCommit()).isEqualTo(before);
        assertThat(writer.post("query", with(find("staged"), json("'snapshot': '" + id + "'")))
                        .at("row_count"))
                .isEqualTo(1);
        writer.post("commits/" + id + "/publish", "").ok();
        assertThat(merge(writer, "'source': 'staged'").at("outcome")).isEqualTo("already_up_to_date");
    }

    @Test
    void aCommitIsRevertedOnce() throws IOException {
        String revert = "commits/" + write("main", add("mistake", 1)) + "/revert";

        assertThat(as("reader").post(revert, json("{'dry_run': true}")).ok().at("outcome"))
                .isEqualTo("reverted");
        as("reader").post(revert, "").refused(403, "forbidden", "change");
        Reply reverted = writer.post(revert, "", "Idempotency-Key: undo").ok();

        assertThat(reverted.at("commit", "graph_commit_id")).isEqualTo(headCommit());
        assertThat(writer.post("query", find("mistake")).at("row_count")).isEqualTo(0);
        assertThat(writer.post(revert, "{}", "Idempotency-Key: undo").body()).isEqualTo(reverted.body());
        assertThat(writer.post(revert, "").at("outcome")).isEqualTo("nothing_to_undo");
    }

    @Test
    void nothingShowsOfABranchThatTheActorCannotRead() throws IOException {
        Object inherited = write("main", add("inherited", 1));
        fork("mine");
        write("main", add("secret", 77));
        write("mine", add("secret", 1));
        Client drafter = as("drafter", narrow());

        merge(drafter, "'source': 'main', 'target': 'mine', 'prefer': 'source'").refused(403, "forbidden", "read");
        merge(drafter, "'source': 'mine', 'dry_run': true").refused(403, "forbidden", "read");
        drafter.get("branches/merge-base?source=mine").refused(403, "forbidden", "read");
        drafter.get("branches/merge-base?source=main&target=mine").refused(403, "forbidden", "read");
        drafter.post("commits/" + inherited + "/revert", json("{'branch': 'mine'}"))
                .refused(404, "not_found", "commit");
        Reply blind = merge(drafter, "'source': 'mine'").refused(409, "conflict", "divergent insert in Dock");

        assertThat(blind.body()).doesNotContain("secret", "77", "entity_id", "properties");
    }

    @Test
    void aSchemaChangeNeedsItsOwnAction() throws IOException {
        fork("wider");
        String changed = graph.applySchema(
                        WriteOptions.of("wider", null),
                        TestServer.SCHEMA + "node Van { plate: String @key }",
                        DataLoss.ALLOWED)
                .commit()
                .id();

        merge(writer, "'source': 'wider', 'dry_run': true").ok();
        merge(writer, "'source': 'wider'").refused(403, "forbidden", "schema_apply");
        merge(writer, "'source': 'wider', 'as_commit': true").refused(403, "forbidden", "schema_apply");
        writer.post("commits/" + changed + "/revert", json("{'branch': 'wider'}"))
                .refused(403, "forbidden", "schema_apply");
        write("main", add("narrow", 1));
        merge(writer, "'source': 'main', 'target': 'wider'").ok();
    }

    @Test
    void statementsDoTheSame() throws IOException {
        String base = headCommit();
        fork("said");
        write("said", add("said", 1));
        write("main", add("said", 2));

        assertThat(statement("query", "branch merge-base said").ok().body())
                .contains(json("'merge_base':'" + base + "'"));
        statement("query", "branch merge said dry run").refused(409, "conflict", "inserted on both sides");
        assertThat(statement("query", "branch merge said prefer source dry run")
                        .ok()
                        .at("rows"))
                .isEqualTo(List.of(Map.of("source", "said", "target", "main", "outcome", "merged")));
        statement("query", "branch merge said").refused(400, "bad_request", "mutate");
        statement("mutate", "branch merge said dry run").refused(400, "bad_request", "query");
        Reply merged = statement("mutate", "branch merge said into main prefer source and delete")
                .ok();
        assertThat(merged.at("outcome"))
                .isEqualTo(Map.of(
                        "kind",
                        "merged",
                        "source",
                        "said",
                        "target",
                        "main",
                        "merge",
                        "merged",
                        "branch_deleted",
                        true));

        String revert = "commit revert \\\"" + merged.at("commit", "graph_commit_id") + "\\\"";
        assertThat(statement("query", revert + " dry run").ok().body()).contains(json("'outcome':'reverted'"));
        assertThat(statement("mutate", revert + " on main").ok().at("outcome", "kind"))
                .isEqualTo("reverted");
        assertThat(writer.post("query", find("said")).body()).contains(json("{'slots':2}"));
    }

    @Test
    void badRequestsNameTheirFault() throws IOException {
        merge(writer, "'target': 'main'").refused(400, "bad_request", "'source'");
        merge(writer, "'source': 'main'").refused(400, "bad_request", "into itself");
        merge(writer, "'source': 'nope'").refused(404, "not_found", "nope");
        merge(writer, "'source': 'x', 'prefer': 'ours'").refused(400, "bad_request", "source or target");
        merge(writer, "'source': 'x', 'granularity': 'cell'").refused(400, "bad_request", "entity or property");
        merge(writer, "'source': 'x', 'dry_run': true, 'as_commit': true").refused(400, "bad_request", "at most one");
        writer.get("branches/merge-base").refused(400, "bad_request", "'source'");
        writer.post("commits/nope/revert", "").refused(404, "not_found", "nope");
        writer.post("commits/nope/revert", json("{'delete_branch': true}")).refused(400, "bad_request", "unknown key");
    }

    @Test
    void aBranchCanBeNamedAfterTheRoute() throws IOException {
        fork("merge");

        writer.sendHead("DELETE", "branches/merge").reply().ok();
    }

    private Server narrow() {
        return closing(TestServer.start(
                TestServer.TOKENS,
                Limits.defaults(),
                new ServedGraph("bikes", graph, Policy.parse(NARROW_READERS, "policy.yaml"))));
    }

    private void fork(String name) throws IOException {
        writer.post("branches", json("{'name': '" + name + "'}")).ok();
    }

    private Object write(String branch, String mutation) throws IOException {
        return writer.post("mutate", with(mutation, json("'branch': '" + branch + "'")))
                .ok()
                .at("commit", "graph_commit_id");
    }

    private Reply statement(String route, String text) throws IOException {
        return writer.post(route, "{\"query\": \"" + text + "\"}");
    }

    private static Reply merge(Client client, String fields, String... headers) throws IOException {
        return client.post("branches/merge", json("{" + fields + "}"), headers);
    }

    private static String set(String code, String assignments) {
        return "{\"query\": \"query s() { update Dock set { %s } where code = \\\"%s\\\" }\"}"
                .formatted(assignments, code);
    }

    private static String json(String withSingleQuotes) {
        return withSingleQuotes.replace('\'', '"');
    }
}
