package omnigraph.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import omnigraph.compiler.error.GraphException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyTest {
    private static final String YAML = """
            version: 1
            groups:
              drafters: [drafter]
              keepers: [keeper]
              listers: [lister]
              idle: [idler]
            protected_branches: [main]
            rules:
              - id: drafts
                allow: {actors: {group: drafters}, actions: [read, change], branch_scope: unprotected}
              - id: read-all
                allow: {actors: {group: keepers}, actions: [read]}
              - id: merges
                allow: {actors: {group: keepers}, actions: [branch_merge], target_branch_scope: protected}
              - id: list
                allow: {actors: {group: listers}, actions: [graph_list]}
            """;

    private final Gate gate = Policy.parse(YAML, "p.yaml").gate("g");

    @ParameterizedTest
    @CsvSource(textBlock = """
            drafter,  CHANGE,        draft,      ,      ALLOW
            drafter,  CHANGE,        Main,       ,      ALLOW
            drafter,  CHANGE,        main,       ,      DENY
            drafter,  READ,          ,           ,      DENY
            drafter,  EXPORT,        draft,      ,      DENY
            keeper,   READ,          ,           ,      ALLOW
            keeper,   READ,          main,       ,      ALLOW
            keeper,   BRANCH_MERGE,  draft,      main,  ALLOW
            keeper,   BRANCH_MERGE,  main,       draft, DENY
            keeper,   BRANCH_MERGE,  main,       ,      DENY
            lister,   GRAPH_LIST,    ,           ,      ALLOW
            lister,   CONFIG_MANAGE, ,           ,      DENY
            idler,    READ,          main,       ,      DENY
            keepers,  READ,          main,       ,      DENY
            ,         READ,          main,       ,      DENY
            """)
    void decides(String actor, Action action, String branch, String target, Decision expected) {
        var access = new Access(actor, action, branch, target);
        assertThat(gate.decide(access)).isEqualTo(expected);
        assertThat(gate.cached(access)).isEqualTo(expected);
    }

    @Test
    void aDecisionIsRememberedForBranchesOfTheSameStandingOnly() {
        assertThat(gate.cached(Access.of("drafter", Action.READ, "a"))).isNull();
        gate.decide(Access.of("drafter", Action.READ, "a"));
        assertThat(gate.cached(Access.of("drafter", Action.READ, "b"))).isEqualTo(Decision.ALLOW);
        assertThat(gate.cached(Access.of("drafter", Action.READ, "main"))).isNull();
        assertThat(gate.cached(Access.of("drafter", Action.CHANGE, "a"))).isNull();
    }

    @Test
    void onlyARuleAboutGraphsIsAGrant() {
        assertThat(List.of("drafter", "keeper", "lister", "idler", "stranger"))
                .filteredOn(gate::hasGrant)
                .containsExactly("drafter", "keeper");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"a\", action, resource); permit (principal, action, resource); //", "b\\", "zoë 🚲", "007", "no"
            })
    void namesStayText(String name) {
        String yaml = """
                version: 1
                groups: {%1$s: [%1$s], others: [other]}
                rules:
                  - {id: %1$s, allow: {actors: {group: %1$s}, actions: [read]}}
                  - {id: other, allow: {actors: {group: others}, actions: [export]}}
                """.formatted(name.matches("\\w+") ? name : "'" + name + "'");
        Gate named = Policy.parse(yaml, "p.yaml").gate(name);
        assertThat(named.decide(Access.of(name, Action.READ, name))).isEqualTo(Decision.ALLOW);
        assertThat(named.decide(Access.of(name, Action.CHANGE, name))).isEqualTo(Decision.DENY);
        assertThat(named.decide(Access.of("other", Action.READ, name))).isEqualTo(Decision.DENY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            version: 1          | version: 2                  | p.yaml:1:10: version: the only version is 1
            version: 1          | kind: graph                 | the key 'version' is missing
            protected_branches  | protected                   | p.yaml:7:1: unknown key 'protected'
            idle: [idler]       | idle: []                    | groups.idle: a group needs at least one actor
            idle: [idler]       | idle: idler                 | groups.idle: expected a list
            idle: [idler]       | idle: ['']                  | groups.idle[0]: expected a name
            idle: [idler]       | keepers: [idler]            | p.yaml:6:3: groups: the key 'keepers' appears twice
            idle: [idler]       | idle: [idler                | invalid YAML
            group: listers      | group: nobody               | rules[3].allow.actors.group: no group is named 'nobody'
            id: merges          | id: drafts                  | p.yaml:13:9: rules[2].id: another rule has the id 'drafts'
            [graph_list]        | []                          | a rule needs at least one action
            [graph_list]        | [write]                     | unknown action 'write'; expected one of read,
            [graph_list]        | [graph_list, read]          | read is about a graph and graph_list about a server
            [graph_list]        | [admin], branch_scope: any  | admin takes no scope
            [read, change]      | [read, branch_create]       | branch_create takes target_branch_scope
            [branch_merge]      | [read], branch_scope: any   | not both
            scope: unprotected  | scope: open                 | unknown scope 'open'
            scope: unprotected  | "scope: "                   | rules[0].allow.branch_scope: expected a name
            allow: {actors: {group: listers} | deny: {actors: {group: listers} | unknown key 'deny'
            """)
    void faultsAreNamedWithTheirPlace(String good, String bad, String message) {
        assertThatThrownBy(() -> Policy.parse(YAML.replace(good, bad), "p.yaml"))
                .isInstanceOf(GraphException.class)
                .hasMessageStartingWith("p.yaml:")
                .hasMessageContaining(message);
    }

    @Test
    void readsAFileWithAByteOrderMarkAndWindowsLineEnds(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("p.yaml"), "\uFEFF" + YAML.replace("\n", "\r\n\r\n"));
        assertThat(Policy.read(file).rules).isEqualTo(Policy.parse(YAML, "").rules);
        assertThatThrownBy(() -> Policy.read(folder.resolve("absent.yaml"))).hasMessageContaining("does not exist");
        assertThatThrownBy(() -> Policy.parse("# nothing\n", "p.yaml")).hasMessage("p.yaml: the file is empty");
    }

    @Test
    void theLoadedLibraryIsNoLongerOnDisk() throws IOException {
        Path maps = Path.of("/proc/self/maps");
        assumeTrue(Files.exists(maps), "needs Linux to list loaded libraries");
        gate.decide(Access.of("keeper", Action.READ, "main"));
        assertThat(Files.readAllLines(maps))
                .filteredOn(line -> line.contains("cedar_java_ffi"))
                .isNotEmpty()
                .allSatisfy(line -> {
                    Path library = Path.of(line.substring(line.indexOf('/')).replace(" (deleted)", ""));
                    assertThat(library.getParent()).doesNotExist();
                });
    }

    @Test
    void theCookbookPoliciesSayWhatTheirCommentsSay() {
        Path folder = Path.of(System.getProperty("project.root"), "../shared/data/cookbooks/industry-intel/policies");
        assumeTrue(Files.isDirectory(folder), "the cookbooks are not beside this checkout");
        Gate intel = Policy.read(folder.resolve("intel.policy.yaml")).gate("spike");
        assertThat(intel.decide(Access.of("act-reader", Action.READ, null))).isEqualTo(Decision.ALLOW);
        assertThat(intel.decide(Access.of("act-reader", Action.CHANGE, "main"))).isEqualTo(Decision.DENY);
        assertThat(intel.decide(Access.of("act-analyst", Action.CHANGE, "main")))
                .isEqualTo(Decision.ALLOW);
        Gate server = Policy.read(folder.resolve("server.policy.yaml")).gate("spike");
        assertThat(server.decide(Access.of("act-admin", Action.GRAPH_LIST, null)))
                .isEqualTo(Decision.ALLOW);
        assertThat(server.hasGrant("act-admin")).isFalse();
    }
}
