package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import omnigraph.policy.Policy;
import org.junit.jupiter.api.Test;

class AccessRouteTest extends ServerFixture {

    @Test
    void actionsFollowTheBranchesAskedAbout() throws IOException {
        assertThat(as("drafter").get("access").ok().body()).isEqualTo("""
                {"actor_id":"drafter","graph_id":"bikes","branch":"main","target_branch":null,"graph_wide":[],"actions":[]}""");
        assertThat(actions("drafter", "branch=idea")).containsExactly("read", "change", "branch_delete");
        assertThat(actions("drafter", "target_branch=idea")).containsExactly("branch_create");
        assertThat(actions("writer", "branch=idea"))
                .contains("read", "change")
                .doesNotContain("branch_merge", "export");
        assertThat(actions("writer", "branch=idea&target_branch=main")).contains("branch_merge");
        assertThat(as("reader").get("access").at("graph_wide")).isEqualTo(List.of("read"));
        as("reader").get("access?branch=").refused(400, "bad_request", "branch");
    }

    @Test
    void aJwtShowsItsClient() throws IOException {
        TestIssuer issuer = closing(new TestIssuer());
        var policy = Policy.parse(TestServer.POLICY.replace("zoë", "'principal:ada'"), "policy.yaml");
        Server at = closing(TestServer.start(
                Credentials.NONE.with(issuer.settings()), Limits.defaults(), new ServedGraph("bikes", graph, policy)));
        String token = TestIssuer.FIRST.sign(issuer.claims("ada").put("azp", "console"));
        Reply reply = as(token, at).get("access").ok();
        assertThat(reply.at("actor_id")).isEqualTo("principal:ada");
        assertThat(reply.at("client_id")).isEqualTo("console");
        assertThat(as(token, at).get("/graphs/discovery").at("client_id")).isEqualTo("console");
    }

    private List<String> actions(String actor, String query) throws IOException {
        return ((List<?>) as(actor).get("access?" + query).ok().at("actions"))
                .stream().map(String::valueOf).toList();
    }
}
