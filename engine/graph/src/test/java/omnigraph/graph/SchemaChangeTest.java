package omnigraph.graph;

import static omnigraph.compiler.error.ErrorCode.CONSTRAINT_VIOLATED;
import static omnigraph.compiler.error.ErrorCode.INVALID_SOURCE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.schema.SchemaResult;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each table has one row in a data file and one in its overlay. */
class SchemaChangeTest extends GraphFixture {
    private static final String SCHEMA = """
            node Boat { name: String @key  crew: I32?  rig: enum(sloop, yawl)?  log: Blob? }
            edge Tows: Boat -> Boat { knots: I32? }
            """;
    private static final String CREWS = "match { $b: Boat } return { $b.name, $b.crew }";

    @BeforeEach
    void seed() {
        create(SCHEMA);
        load(LoadMode.APPEND, """
                {'type':'Boat','data':{'name':'a','crew':1,'rig':'sloop','log':'base64:AAAA'}}
                {'edge':'Tows','from':'a','to':'a','data':{'knots':5}}
                """);
        graph.fold();
        mutate("insert Boat { name: \"b\", crew: 2 }  insert Tows { from: \"a\", to: \"b\", knots: 6 }");
    }

    @Test
    void renamesKeepTheDataAndWriteNoFile() throws IOException {
        List<Path> files = tableFiles();
        String etag = etag("Boat", "log");

        apply("""
                node Ship @rename_from("Boat") {
                  flag: String?
                  diary: Blob? @rename_from("log")
                  rig: enum(sloop, yawl, ketch)?
                  hands: I32? @rename_from("crew") @index
                  title: String @key @rename_from("name")
                }
                edge Pulls: Ship -> Ship @rename_from("Tows") { speed: I32? @rename_from("knots") }
                """);

        assertThat(tableFiles()).isEqualTo(files);
        mutate("update Ship set { flag: \"red\", rig: \"ketch\" } where hands = 2");
        String read = "match { $a $p:pulls $b } return { $a.title, $p.speed, $b.hands, $b.flag, $b.rig }";
        for (Runnable step : everyStorageState()) {
            step.run();
            assertThat(rows(read)).containsExactly("a 5 1 sloop", "a 6 2 red ketch");
            assertThat(etag("Ship", "diary")).isEqualTo(etag);
        }
    }

    @Test
    void swappingInANewPropertyOfAnOldNameRevivesNothing() {
        String before = graph.snapshot().commit().id();

        graph.applySchema(WriteOptions.DEFAULT, SCHEMA.replace("crew: I32?", ""), DataLoss.ALLOWED);
        apply(SCHEMA.replace("crew: I32?", "crew: String?"));

        for (Runnable step : everyStorageState()) {
            step.run();
            assertThat(rows(CREWS)).containsExactly("a", "b");
            assertThat(rows(graph.snapshot(ReadTarget.commit(before), Blocking.ALLOWED), CREWS))
                    .containsExactly("a 1", "b 2");
        }
    }

    @Test
    void aTypeThatIsDroppedAndAddedAgainIsEmpty() {
        String nodesOnly = SCHEMA.lines().findFirst().orElseThrow();

        refused(CONSTRAINT_VIOLATED, "drop edge Tows, losing the data of 2 entities", () -> apply(nodesOnly));
        graph.applySchema(WriteOptions.DEFAULT, nodesOnly, DataLoss.ALLOWED);
        apply(SCHEMA);

        assertThat(rows("match { $a tows $b } return { $a.name }")).isEmpty();
    }

    @Test
    void onlyAPropertyThatHoldsDataNeedsConsentToBeDropped() {
        String withoutRig = SCHEMA.replace("rig: enum(sloop, yawl)?", "");

        refused(CONSTRAINT_VIOLATED, "drop Boat.rig, losing the data of 1 entity", () -> apply(withoutRig));
        mutate("insert Boat { name: \"a\" }");

        assertThat(apply(withoutRig).commit()).isNotNull();
    }

    @Test
    void aNewRuleIsCheckedAgainstStoredRowsAndThenEnforced() {
        refused(
                CONSTRAINT_VIOLATED,
                "Boat \"b\": Boat.rig is required",
                () -> apply(SCHEMA.replace("yawl)?", "yawl)")));
        refused(CONSTRAINT_VIOLATED, "Boat \"a\"", () -> apply(SCHEMA.replace("Blob?", "Blob? @range(crew, 2..)")));
        refused(
                CONSTRAINT_VIOLATED,
                "@unique(@src)",
                () -> apply(SCHEMA.replace("knots: I32?", "knots: I32? @unique(@src)")));

        apply(SCHEMA.replace("crew: I32?", "crew: I32 @unique"));

        refused(CONSTRAINT_VIOLATED, "@unique(crew)", () -> mutate("insert Boat { name: \"c\", crew: 1 }"));
        refused(CONSTRAINT_VIOLATED, "@unique(crew)", () -> mutate("insert Boat { name: \"c\", crew: 2 }"));
    }

    @Test
    void anUnsupportedChangeIsPlannedButNotApplied() {
        String widened = SCHEMA.replace("crew: I32?", "crew: I64?");

        assertThat(graph.snapshot().planSchema(widened).isSupported()).isFalse();
        refused(INVALID_SOURCE, "OG-MF-106", () -> apply(widened));
    }

    @Test
    void theSameTextMakesNoCommitAndANewCommentDoes() {
        assertThat(apply(SCHEMA).commit()).isNull();

        assertThat(apply("// Fleet\n" + SCHEMA).plan().steps()).isEmpty();
        assertThat(graph.snapshot().catalog().source()).startsWith("// Fleet");
    }

    @Test
    void anotherHandleUsesTheNewSchemaAtOnce() {
        Graph other = open(GraphOptions.defaults());
        assertThat(rows(other.snapshot(), CREWS)).hasSize(2);

        apply(SCHEMA.replace("node Boat {", "node Boat { flag: String?"));
        mutate(other, "update Boat set { flag: \"red\" } where crew = 1");

        assertThat(rows("match { $b: Boat } return { $b.flag, $b.crew }")).containsExactly("2", "red 1");
    }

    private List<Runnable> everyStorageState() {
        Runnable reopen = () -> reopen(GraphOptions.defaults());
        return List.of(() -> {}, reopen, () -> graph.fold(), reopen);
    }

    private SchemaResult apply(String source) {
        return graph.applySchema(WriteOptions.DEFAULT, source, DataLoss.REFUSED);
    }

    private String etag(String type, String property) {
        return graph.snapshot()
                .blob(new BlobSelector("node", type, "a", property), Blocking.ALLOWED)
                .etag();
    }

    private List<Path> tableFiles() throws IOException {
        try (var files = Files.walk(root.resolve("tables"))) {
            return files.sorted().toList();
        }
    }
}
