package omnigraph.graph;

import static omnigraph.compiler.error.ErrorCode.SCHEMA_CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;

import omnigraph.graph.merge.MergeResult.Outcome;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergeSchemaTest extends MergeFixture {
    private static final String WITH_NICK = SCHEMA.replace("email:", "nick: String?  email:");

    @BeforeEach
    void start() {
        start(TINY_OVERLAYS);
    }

    @ParameterizedTest
    @CsvSource({"work,main", "main,work"})
    void aChangeOnOneSideCarriesTheOthersRowsByPropertyId(String changer, String other) {
        String schema =
                WITH_NICK.replace("age: I32?", "years: I32? @rename_from(\"age\")") + "node Pet { tag: String @key }";
        migrate(changer, schema);
        write(changer, "update Person set { nick: 'A' } where name = 'ann'  insert Pet { tag: 'rex' }");
        set(other, "bob", "age: 41");
        loadPeople(other, "p", 30, 7);

        assertThat(merge("work", "main").outcome()).isEqualTo(Outcome.MERGED);
        reopen(TINY_OVERLAYS);
        assertThat(head("main").catalog().source()).isEqualTo(schema);
        assertThat(rows("match { $p: Person } return { $p.name, $p.nick, $p.years }"))
                .hasSize(33)
                .contains("ann A 30", "bob 41", "p29 7");
        assertThat(rows("match { $p: Pet } return { $p.tag }")).containsExactly("rex");
    }

    @ParameterizedTest
    @CsvSource({"work,main", "main,work"})
    void theOtherSidesRowsMustKeepTheNewRules(String changer, String other) {
        migrate(
                changer,
                SCHEMA.replace("age: I32?  city: String?", "age: I32  city: String? @unique  @range(age, 0..99)"));
        set(changer, "cy", "city: 'Oslo'");
        write(other, "insert Person { name: 'dee' }  insert Person { name: 'eve', age: 1, city: 'Oslo' }");
        set(other, "ann", "age: 100");

        assertThat(conflicts(() -> merge("work", "main")))
                .containsExactly(
                        "value_constraint_violation Person ann",
                        "value_constraint_violation Person dee",
                        "unique_violation Person eve");
    }

    @ParameterizedTest
    @CsvSource({"work,main", "main,work"})
    void aWriteToWhatWasDroppedIsRefusedAndOtherWritesAreNot(String changer, String other) {
        migrate(changer, SCHEMA.replace("age: I32?", "").replace("edge Likes: Person -> Person", ""));
        set(other, "ann", "age: 31");
        refused(SCHEMA_CONFLICT, "drops Person.age", () -> merge("work", "main"));

        set(other, "ann", "age: 30, city: 'Oslo'");
        write(other, "insert Likes { from: 'ann', to: 'bob' }");
        refused(SCHEMA_CONFLICT, "drops edge Likes", () -> merge("work", "main"));

        write(other, "delete Likes where from = 'ann'  delete Person where name = 'cy'");
        merge("work", "main");
        assertThat(rows("match { $p: Person } return { $p.name, $p.city }")).containsExactly("ann Oslo", "bob");
    }

    @Test
    void changesOnBothSidesMergeOnlyIfTextAndIdsAreEqual() {
        String renamed = SCHEMA.replace("city: String?", "town: String? @rename_from(\"city\")");
        migrate("main", renamed);
        migrate("work", renamed);
        set("work", "ann", "town: 'Oslo'");
        merge("work", "main");
        assertThat(rows("match { $p: Person } return { $p.town }")).contains("Oslo");

        String wider = renamed.replace("email:", "nick: String?  email:");
        migrate("main", wider);
        migrate("work", wider);
        refused(SCHEMA_CONFLICT, "identity of its own", () -> merge("work", "main"));
        migrate("work", wider + "node Pet { tag: String @key }");
        refused(SCHEMA_CONFLICT, "both sides changed the schema;", () -> merge("work", "main"));
    }
}
