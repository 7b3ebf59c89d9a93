package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import omnigraph.cli.Omnigraph.Result;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class PolicyCommandTest {
    private static final String POLICY = """
            version: 1
            groups: {planners: [maya, "principal:u42"], staff: [maya]}
            protected_branches: [main]
            rules:
              - {id: drafts/only, allow: {actors: {group: planners}, actions: [read, change], branch_scope: unprotected}}
              - {id: look, allow: {actors: {group: staff}, actions: [read]}}
            """;

    @TempDir
    Path folder;

    private Omnigraph omnigraph;

    @BeforeEach
    void writePolicy() throws IOException {
        omnigraph = new Omnigraph(folder);
        Files.writeString(folder.resolve("p.yaml"), POLICY);
    }

    @Test
    void validateCountsOrNamesTheFault() throws Exception {
        assertThat(omnigraph.run("policy", "validate", "--policy", "p.yaml").out())
                .isEqualTo("valid: 2 rules, 2 actors\n");
        Files.writeString(folder.resolve("p.yaml"), POLICY.replace("group: staff", "group: stuff"));
        Result refused = omnigraph.run("policy", "validate", "--policy", "p.yaml");
        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.err()).contains("p.yaml:6:", "no group is named 'stuff'");
    }

    @Test
    void explainNamesEveryRuleThatPermits() throws Exception {
        Result result = omnigraph.run(
                "policy",
                "explain",
                "--policy",
                "p.yaml",
                "--actor",
                "maya",
                "--action",
                "read",
                "--branch",
                "idea",
                "--json");
        assertThat(result.out()).contains("\"decision\":\"allow\"", "\"matched_rules\":[\"drafts/only\",\"look\"]");
    }

    @Test
    void aClusterAnswersFromWhatIsAppliedAndNotFromItsFiles() throws Exception {
        Files.writeString(folder.resolve("s.pg"), "node Tag { name: String @key }");
        Files.writeString(
                folder.resolve("ops.yaml"),
                POLICY.replace("actions: [read]", "actions: [graph_list]").replaceFirst(".*drafts.*", ""));
        Files.writeString(folder.resolve("cluster.yaml"), """
          version: 1
          graphs: {tags: {schema: s.pg}}
          policies: {data: {file: p.yaml, applies_to: [tags]}, ops: {file: ops.yaml, applies_to: [cluster]}}
          """);
        assertThat(omnigraph.run("cluster", "apply").exitCode()).isZero();
        Files.writeString(folder.resolve("p.yaml"), "version: 1");
        assertThat(omnigraph
                        .run(
                                "policy",
                                "explain",
                                "--target",
                                ".",
                                "--graph",
                                "tags",
                                "--actor",
                                "maya",
                                "--action",
                                "read")
                        .out())
                .isEqualTo("allow: permitted by look\n");
        assertThat(omnigraph
                        .run("policy", "explain", "--target", ".", "--actor", "maya", "--action", "graph_list")
                        .out())
                .isEqualTo("allow: permitted by look\n");
    }

    @Test
    void testSaysWhyEachCaseFailed() throws Exception {
        Files.writeString(folder.resolve("t.yaml"), """
                version: 1
                cases:
                  - {id: draft, actor: "principal:u42", action: change, branch: idea, expect: allow}
                  - {id: main, actor: maya, action: change, branch: main, expect: allow}
                  - {id: typo, actor: Maya, action: read, expect: allow}
                  - {id: merge, actor: maya, action: branch_merge, target_branch: main, expect: allow}
                  - {id: look, actor: maya, action: read, expect: deny}
                """);
        Result result = omnigraph.run("policy", "test", "--policy", "p.yaml", "--tests", "t.yaml");
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out()).isEqualTo("""
                main: expected allow, got deny: drafts/only has branch_scope: unprotected; the question has branch 'main' and target_branch unset
                typo: expected allow, got deny: 'Maya' is in no group
                merge: expected allow, got deny: no rule gives branch_merge to a group of 'maya' (planners, staff)
                look: expected deny, got allow: permitted by look
                1 passed, 4 failed
                """);
    }

    @Test
    void testPassesOnlyAFileThatTestsSomething() throws Exception {
        Files.writeString(
                folder.resolve("t.yaml"), "version: 1\ncases: [{id: a, actor: maya, action: export, expect: deny}]");
        assertThat(omnigraph
                        .run("policy", "test", "--policy", "p.yaml", "--tests", "t.yaml")
                        .exitCode())
                .isZero();
        Files.writeString(folder.resolve("t.yaml"), "version: 1\ncases:");
        Result empty = omnigraph.run("policy", "test", "--policy", "p.yaml", "--tests", "t.yaml");
        assertThat(empty.exitCode()).isEqualTo(1);
        assertThat(empty.err()).contains("t.yaml:2:", "at least one case");
    }
}
