package omnigraph.graph;

import static omnigraph.compiler.error.ErrorCode.INVALID_INPUT;
import static omnigraph.compiler.error.ErrorCode.NOT_FOUND;
import static omnigraph.compiler.error.ErrorCode.SCHEMA_CONFLICT;
import static omnigraph.graph.merge.MergeOptions.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import omnigraph.graph.merge.MergeOptions.Effect;
import omnigraph.graph.merge.MergeOptions.Granularity;
import omnigraph.graph.merge.RevertResult;
import omnigraph.graph.state.Commit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RevertTest extends MergeFixture {
    @BeforeEach
    void start() {
        start(TINY_OVERLAYS);
    }

    @Test
    void undoesOneCommitAndKeepsTheLaterOnes() {
        write("main", "insert Likes { from: 'ann', to: 'cy' }");
        Commit deletion = write("main", "delete Person where name = 'cy'");
        Commit later = set("main", "bob", "age: 41");

        assertThat(graph.commits().revert(on("main"), deletion.id(), DEFAULT.withEffect(Effect.DRY_RUN)))
                .isEqualTo(new RevertResult(true, null));
        Commit undone = revert(deletion).commit();
        assertThat(undone.parent()).isEqualTo(later.id());
        assertThat(undone.mergedParent()).isNull();
        assertThat(people("main")).containsExactly("ann 30", "bob 41", "cy 50");
        assertThat(edges("main", "likes")).containsExactly("ann cy");
        assertThat(revert(deletion)).isEqualTo(new RevertResult(false, null));

        revert(undone);
        assertThat(people("main")).containsExactly("ann 30", "bob 41");
    }

    @Test
    void undoesALargeLoadAMergeAndACommitThatWasMergedIn() {
        Commit first = set("work", "ann", "age: 31");
        set("work", "bob", "age: 41");
        Commit merged = merge("work", "main").commit();
        Commit loaded = loadPeople("main", "p", 200, 1);
        set("main", "cy", "age: 51");

        revert(loaded);
        assertThat(revert(loaded).undoes()).isFalse();
        revert(first);
        assertThat(people("main")).containsExactly("ann 30", "bob 41", "cy 51");
        revert(merged);
        assertThat(people("main")).containsExactly("ann 30", "bob 40", "cy 51");
    }

    @Test
    void conflictsWithLaterCommitsThatBuiltOnIt() {
        Commit update = set("main", "ann", "age: 31");
        Commit insert = write("main", "insert Person { name: 'dee' }");
        write("main", "update Person set { city: 'Oslo' } where name = 'ann'  insert Knows { from: 'ann', to: 'dee' }");

        assertThat(conflicts(() -> revert(update))).containsExactly("divergent_update Person ann");
        assertThat(conflicts(() -> revert(insert))).containsExactly("orphan_edge Knows [\"ann\",\"dee\"]");
        graph.commits().revert(on("main"), update.id(), DEFAULT.withGranularity(Granularity.PROPERTY));
        assertThat(people("main")).contains("ann 30 Oslo");
    }

    @Test
    void undoesASchemaChangeUnlessThatLosesAWrite() {
        Commit added = migrate("main", SCHEMA.replace("email:", "nick: String?  email:"));
        Commit used = set("main", "ann", "nick: 'A'");
        set("main", "bob", "age: 41");
        refused(SCHEMA_CONFLICT, "Person.nick", () -> revert(added));

        revert(used);
        Commit dropped = revert(added).commit();
        assertThat(head("main").catalog().source()).isEqualTo(SCHEMA);
        assertThat(people("main")).contains("bob 41");
        refused(SCHEMA_CONFLICT, "cannot come back", () -> revert(dropped));
    }

    @Test
    void passesOverWhatWasDroppedSinceButNotOverALaterSchema() {
        Commit update = set("main", "ann", "age: 31, city: 'Oslo'");
        Commit added = migrate("main", SCHEMA + "node Pet { tag: String @key }");
        migrate("main", SCHEMA.replace("city: String?", "") + "node Pet { tag: String @key }");

        revert(update);

        assertThat(rows("match { $p: Person } return { $p.name, $p.age }")).contains("ann 30");
        refused(SCHEMA_CONFLICT, "so did a later one", () -> revert(added));
    }

    @Test
    void aDroppedTypeComesBackWithItsEntitiesIfTheyStillFit() {
        write("main", "insert Team { title: 't' }  insert Includes { from: 't', to: 'ann' }");
        Commit dropped = migrate("main", SCHEMA.replace("edge Includes: Team -> Person @card(1..)", ""));
        Commit lonely = write("main", "insert Team { title: 'u' }");
        assertThat(conflicts(() -> revert(dropped))).containsExactly("cardinality_violation Team u");

        revert(lonely);
        revert(dropped);
        reopen(TINY_OVERLAYS);
        assertThat(rows("match { $t: Team  $t includes $p } return { $t.title, $p.name }"))
                .containsExactly("t ann");
    }

    @Test
    void refusesACommitThatTheBranchLacksAndTheFirst() {
        Commit elsewhere = set("work", "ann", "age: 31");
        List<Commit> history = graph.commits().history("main").toList();

        refused(NOT_FOUND, "on branch 'main'", () -> revert(elsewhere));
        refused(NOT_FOUND, "not found", () -> graph.commits().revert(on("main"), "nope", DEFAULT));
        refused(INVALID_INPUT, "created the graph", () -> revert(history.getLast()));
    }

    private RevertResult revert(Commit commit) {
        return graph.commits().revert(on("main"), commit.id(), DEFAULT);
    }
}
