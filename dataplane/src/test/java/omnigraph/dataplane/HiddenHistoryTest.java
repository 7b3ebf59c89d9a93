package omnigraph.dataplane;

import static omnigraph.dataplane.TestServer.add;
import static omnigraph.dataplane.TestServer.find;
import static omnigraph.dataplane.TestServer.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import omnigraph.admission.Limits;
import omnigraph.dataplane.Client.Reply;
import omnigraph.policy.Policy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

/** An actor who may use only drafts finds no way to what {@code main} held before their draft began. */
class HiddenHistoryTest extends ServerFixture {
    private static final String DRAFTS_ONLY = """
            version: 1
            groups: {drafters: [drafter], readers: [reader]}
            protected_branches: [main]
            rules:
              - {id: use, allow: {actors: {group: drafters}, actions: [read, change], branch_scope: unprotected}}
              - {id: fork, allow: {actors: {group: drafters}, actions: [branch_create], target_branch_scope: unprotected}}
              - {id: look, allow: {actors: {group: readers}, actions: [read]}}
            """;
    private static final String ABSENT = "7ZZZZZZZZZZZZZZZZZZZZZZZZZ";

    private Server guarded;
    private Client drafter;
    private String draft;
    private String old;
    private String start;

    @BeforeEach
    void draftAfterSomeHistory(TestInfo test) throws IOException {
        guarded = closing(TestServer.start(
                TestServer.TOKENS,
                Limits.defaults(),
                new ServedGraph("bikes", graph, Policy.parse(DRAFTS_ONLY, "policy.yaml"))));
        drafter = as("drafter", guarded);
        draft = test.getTestMethod().orElseThrow().getName();
        old = commitOf(as("writer").post("mutate", add("old " + draft, 1)));
        start = commitOf(as("writer").post("mutate", add("start " + draft, 1)));
        drafter.post("branches", "{\"name\": \"%s\"}".formatted(draft)).ok();
    }

    @Test
    void aWhatIfFollowsOnlyTheDraft() throws IOException {
        String own = commitOf(drafter.post("mutate", onDraft(add("own", 1))));
        String staged = commitOf(as("writer").post("mutate", add("staged", 1).replace(") {", ") as commit {")));

        whatIf(start).ok();
        whatIf(own).ok();
        assertLooksAbsent(this::whatIf, old);
        assertLooksAbsent(this::whatIf, staged);
    }

    @Test
    void aReadAtAHiddenCommitLooksAbsent() throws IOException {
        Request read = id -> drafter.post("query", with(find("x"), "\"snapshot\": \"%s\"".formatted(id)));

        read.at(commitOf(drafter.post("mutate", onDraft(add("own", 1))))).ok();
        assertLooksAbsent(read, old);
        assertLooksAbsent(read, headCommit());
    }

    @Test
    void aBranchCannotStartAtAHiddenCommit() throws IOException {
        String own = commitOf(drafter.post("mutate", onDraft(add("own", 1))));

        assertLooksAbsent(id -> fork(drafter, id), old);
        fork(as("reader", guarded), old).refused(403, "forbidden", "branch_create on the branch 'past'");
        fork(as("reader", guarded), ABSENT).refused(403, "forbidden", "branch_create on the branch 'past'");
        fork(drafter, own).ok();
    }

    private interface Request {
        Reply at(String commit) throws IOException;
    }

    private static void assertLooksAbsent(Request request, String commit) throws IOException {
        assertThat(request.at(commit).refused(404, "not_found", commit).body())
                .isEqualTo(request.at(ABSENT).body().replace(ABSENT, commit));
    }

    private Reply whatIf(String on) throws IOException {
        String clause = ") as unattached branch on \\\"%s\\\" {".formatted(on);
        return drafter.post("mutate", onDraft(add("imagined", 1).replace(") {", clause)));
    }

    private static Reply fork(Client client, String commit) throws IOException {
        return client.post("branches", "{\"name\": \"past\", \"from_commit\": \"%s\"}".formatted(commit));
    }

    private String onDraft(String body) {
        return with(body, "\"branch\": \"%s\"".formatted(draft));
    }

    private static String commitOf(Reply reply) throws IOException {
        return (String) reply.ok().at("commit", "graph_commit_id");
    }
}
