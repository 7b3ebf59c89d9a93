package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.add;
import static omnigraph.dataplane.TestServer.docks;
import static omnigraph.dataplane.TestServer.find;
import static omnigraph.dataplane.TestServer.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import omnigraph.dataplane.Client.Reply;
import org.junit.jupiter.api.Test;

class BranchRoutesTest extends ServerFixture {

    @Test
    void aBranchIsCreatedWrittenListedAndDeleted() throws IOException {
        Client client = as("drafter");
        Reply created = client.post("branches", "{\"name\": \"drafts/a b\"}", "Idempotency-Key: k")
                .ok();
        assertThat(created.at("from_commit_id")).isEqualTo(headCommit());
        assertThat(client.post("branches", "{\"name\": \"drafts/a b\"}", "Idempotency-Key: k")
                        .body())
                .isEqualTo(created.body());
        client.post("branches", "{\"name\": \"drafts/a b\"}").refused(409, "conflict", "exists already");
        String onBranch = "\"branch\": \"drafts/a b\"";
        Object commit =
                client.post("mutate", with(add("mine", 1), onBranch)).ok().at("commit");

        assertThat(client.post("query", with(find("mine"), onBranch)).at("row_count"))
                .isEqualTo(1);
        assertThat(as("reader").post("query", find("mine")).at("row_count")).isEqualTo(0);
        assertThat(as("reader")
                        .get("commits/" + ((Map<?, ?>) commit).get("graph_commit_id"))
                        .ok()
                        .at())
                .isEqualTo(commit);
        assertThat(as("reader").get("branches?detailed=true").ok().body())
                .contains("\"name\":\"drafts/a b\"", "\"from\":\"main\"");
        as("reader").sendHead("DELETE", "branches/drafts%2Fa%20b").reply().refused(403, "forbidden", "branch_delete");
        client.sendHead("DELETE", "branches/drafts%2Fa%20b").reply().ok();
        client.post("query", with(find("mine"), onBranch)).refused(404, "not_found", "drafts/a b");
        client.get("branches/x").refused(405, "method_not_allowed", "DELETE");
    }

    @Test
    void historyComesInPagesThatKeepTheirHead() throws IOException {
        Client client = as("writer");
        for (int i = 0; i < 5; i++) {
            client.post("mutate", add("h" + i, i)).ok();
        }
        Reply whole = client.get("commits").ok();
        Reply page = client.get("commits?limit=2").ok();
        client.post("mutate", add("later", 1)).ok();
        List<Object> paged = new ArrayList<>((List<?>) page.at("commits"));
        while (page.at("next_page_token") != null) {
            page = client.get("commits?limit=2&page_token=" + page.at("next_page_token"))
                    .ok();
            paged.addAll((List<?>) page.at("commits"));
        }

        assertThat(paged).isEqualTo(whole.at("commits")).hasSizeGreaterThan(5);
        assertThat(page.at("head_commit_id")).isEqualTo(whole.at("head_commit_id"));
        client.get("commits?limit=1001").refused(400, "bad_request", "1 to 1000");
    }

    @Test
    void aPageTokenCannotLeadToAnotherBranch() throws IOException {
        Client client = as("writer");
        client.post("branches", "{\"name\": \"token\"}").ok();
        Object id = client.post("mutate", with(add("t", 1), "\"branch\": \"token\""))
                .at("commit", "graph_commit_id");

        client.get("commits?page_token=%s-%1$s".formatted(id)).refused(404, "not_found", "commit");
    }

    @Test
    void anUnpublishedCommitIsPublishedOrDroppedByThoseWhoMay() throws IOException {
        Client client = as("writer");
        String staged = add("staged", 1).replace(") {", ") as commit {");
        Object dropped = client.post("mutate", staged).ok().at("commit", "graph_commit_id");
        Object kept = client.post("mutate", staged).ok().at("commit", "graph_commit_id");
        assertThat((List<?>) client.get("commits?listing=unpublished").at("commits"))
                .hasSize(2);

        as("reader").post("commits/" + kept + "/publish", "").refused(404, "not_found", "commit");
        as("reader").sendHead("DELETE", "commits/" + kept).reply().refused(404, "not_found", "commit");
        assertThat(client.sendHead("DELETE", "commits/" + dropped).head().status())
                .isEqualTo(204);
        client.post("branches", "{\"name\": \"x\", \"from_commit\": \"%s\"}".formatted(kept))
                .refused(409, "branch_start_refusal", "");
        assertThat(client.post("commits/" + kept + "/publish", "").ok().at("kind"))
                .isEqualTo("published");
        assertThat(headCommit()).isEqualTo(kept);
    }

    @Test
    void statementsTakeTheActionOfTheirRoute() throws IOException {
        Client drafter = as("drafter");
        Reply created =
                drafter.post("mutate", "{\"query\": \"branch create said\"}").ok();

        assertThat(created.at("outcome", "kind")).isEqualTo("created");
        assertThat(as("reader")
                        .post("query", "{\"query\": \"branch list\"}")
                        .ok()
                        .body())
                .contains("{\"name\":\"said\"}");
        as("reader").post("mutate", "{\"query\": \"branch delete said\"}").refused(403, "forbidden", "branch_delete");
        drafter.post("query", "{\"query\": \"branch delete said\"}").refused(400, "bad_request", "mutate");
        drafter.post("mutate", "{\"query\": \"branch delete said\", \"branch\": \"said\"}")
                .refused(400, "bad_request", "takes no");
        assertThat(drafter.post("mutate", "{\"query\": \"branch delete said\"}")
                        .ok()
                        .at("outcome", "kind"))
                .isEqualTo("deleted");
        assertThat(as("reader")
                        .post("query", find("a branch").replace("find", "commit_find"))
                        .ok()
                        .at("row_count"))
                .isEqualTo(0);
    }

    @Test
    void aLoadStartsItsBranchAndSaysIfThatAloneStands() throws IOException {
        Client client = as("drafter");
        client.post("load/ndjson?branch=loaded", docks("l", 1)).refused(404, "not_found", "loaded");
        Reply first = client.post("load/ndjson?branch=loaded&from=main", docks("l", 1), "Idempotency-Key: load")
                .ok();

        assertThat(first.at("branch_created")).isEqualTo(true);
        assertThat(client.post("load/ndjson?branch=loaded&from=main", docks("l", 1), "Idempotency-Key: load")
                        .body())
                .isEqualTo(first.body());
        assertThat(client.post("load/ndjson?branch=loaded&from=main", docks("m", 1))
                        .ok()
                        .at("branch_created"))
                .isEqualTo(false);
        assertThat(client.post("load/ndjson?branch=broken&from=main", "{").at("disposition", "effects"))
                .isEqualTo("partial");
    }
}
