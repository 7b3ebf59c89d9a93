package omnigraph.graph;

import static omnigraph.graph.merge.MergeOptions.DEFAULT;
import static omnigraph.graph.merge.MergeResult.Outcome.ALREADY_UP_TO_DATE;
import static omnigraph.graph.merge.MergeResult.Outcome.FAST_FORWARD;
import static omnigraph.graph.merge.MergeResult.Outcome.MERGED;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.MergeConflicts;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.merge.MergeOptions.Granularity;
import omnigraph.graph.merge.MergeOptions.Side;
import omnigraph.graph.merge.MergeResult;
import omnigraph.graph.state.Commit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What a merge gives, which is the same whether the rows lie in overlays or in files. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class MergeTest extends MergeFixture {
    private static final MergeOptions BY_PROPERTY = DEFAULT.withGranularity(Granularity.PROPERTY);

    @Parameter
    boolean inFiles;

    @BeforeEach
    void start() {
        start(inFiles ? GraphOptions.defaults().withUpkeep(256, 4096) : GraphOptions.defaults());
    }

    @Test
    void aFastForwardMakesACommitAndASecondMergeNone() {
        Commit before = head("main").commit();
        assertThat(merge("work", "main").outcome()).isEqualTo(ALREADY_UP_TO_DATE);
        Commit source = set("work", "ann", "age: 31");

        MergeResult first = merge("work", "main");
        assertThat(first.outcome()).isEqualTo(FAST_FORWARD);
        assertThat(first.commit().parent()).isEqualTo(before.id());
        assertThat(first.commit().mergedParent()).isEqualTo(source.id());
        assertThat(graph.commits().get(first.commit().id())).isEqualTo(first.commit());
        assertThat(merge("work", "main"))
                .isEqualTo(new MergeResult(ALREADY_UP_TO_DATE, source.id(), null, false, null));

        set("work", "ann", "age: 32");
        assertThat(merge("work", "main").outcome()).as("main is as work was").isEqualTo(FAST_FORWARD);
        assertThat(people("main")).containsExactly("ann 32", "bob 40", "cy 50");
    }

    @Test
    void takesEachSidesChangesAndWhatBothAgreeOn() {
        write("work", "insert Person { name: 'dee' }  insert Person { name: 'eve', age: 1 }");
        write("work", "delete Person where name = 'cy'");
        set("work", "ann", "age: 31");
        write("main", "insert Person { name: 'eve', age: 1 }  update Person set { age: 41 } where name = 'bob'");

        assertThat(merge("work", "main").outcome()).isEqualTo(MERGED);
        reopen(GraphOptions.defaults());
        assertThat(people("main")).containsExactly("ann 31", "bob 41", "dee", "eve 1");
        assertThat(people("work")).containsExactly("ann 31", "bob 40", "dee", "eve 1");
    }

    @Test
    void reportsEveryPairingConflictWithItsThreeValues() {
        diverge();

        assertThat(conflicts(() -> merge("work", "main")))
                .containsExactly(
                        "divergent_update Person ann", "delete_vs_update Person bob", "divergent_insert Person dee");
        var found = conflictsOf(() -> merge("work", "main")).conflicts();
        MergeConflicts.Sides ann = found.getFirst().values();
        assertThat(ann.base().row()).containsExactly("ann", "ann", null, 30L, null);
        assertThat(ann.source().row()).containsExactly("ann", "ann", null, 31L, "Oslo");
        assertThat(ann.target().row()).containsExactly("ann", "ann", "a@", 32L, null);
        assertThat(found.get(1).values().source()).isNull();
        assertThat(found.get(2).values().base()).isNull();
    }

    @Test
    void preferSettlesThem() {
        diverge();
        fork("main", "second");
        fork("main", "third");

        mergeWork(DEFAULT.withPrefer(Side.SOURCE));
        graph.branches().merge(on("second"), "work", DEFAULT.withPrefer(Side.TARGET));
        graph.branches().merge(on("third"), "work", BY_PROPERTY.withPrefer(Side.TARGET));

        assertThat(people("main")).containsExactly("ann 31 Oslo", "cy 50", "dee 1");
        assertThat(people("second")).containsExactly("ann 32", "bob 41", "cy 50", "dee 2");
        assertThat(people("third")).containsExactly("ann 32 Oslo", "bob 41", "cy 50", "dee 2");
    }

    @Test
    void editsToDifferentPropertiesConflictUnlessJoined() {
        set("work", "ann", "city: 'Oslo'");
        set("main", "ann", "age: 31");
        assertThat(conflicts(() -> merge("work", "main"))).containsExactly("divergent_update Person ann");

        mergeWork(BY_PROPERTY);
        assertThat(people("main")).contains("ann 31 Oslo");

        set("work", "bob", "city: 'Oslo', age: 1");
        set("main", "bob", "age: 2");
        assertThat(conflictsOf(() -> mergeWork(BY_PROPERTY))
                        .conflicts()
                        .getFirst()
                        .message())
                .endsWith("differ in age");
    }

    @Test
    void aKeyedEdgeAddedOnBothSidesConvergesAndAKeylessOneDoesNot() {
        String both = "insert Knows { from: 'ann', to: 'bob' }  insert Likes { from: 'ann', to: 'bob' }";
        write("work", both);
        write("main", both);

        merge("work", "main");
        assertThat(edges("main", "knows")).containsExactly("ann bob");
        assertThat(edges("main", "likes")).containsExactly("ann bob", "ann bob");
    }

    @Test
    void validEditsThatTogetherBreakRulesAreAllReportedWhateverIsPreferred() {
        write("main", """
                insert Person { name: 'dee' }  insert Team { title: 't' }
                insert Includes { from: 't', to: 'ann' }  insert Includes { from: 't', to: 'bob' }
                """);
        merge("main", "work");
        write("work", """
                update Person set { email: 'x@' } where name = 'ann'  insert Mentors { from: 'ann', to: 'bob' }
                insert Knows { from: 'ann', to: 'cy' }  insert Knows { from: 'bob', to: 'cy' }
                """);
        write("work", "delete Person where name = 'dee'  delete Includes where to = 'ann'");
        write("main", """
                update Person set { email: 'x@' } where name = 'bob'  insert Mentors { from: 'ann', to: 'ann' }
                insert Knows { from: 'dee', to: 'ann' }
                """);
        write("main", "delete Person where name = 'cy'  delete Includes where to = 'bob'");

        assertThat(conflicts(() -> mergeWork(DEFAULT.withPrefer(Side.SOURCE))))
                .satisfiesExactly(
                        each -> assertThat(each).isEqualTo("orphan_edge Knows [\"ann\",\"cy\"]"),
                        each -> assertThat(each).isEqualTo("orphan_edge Knows [\"bob\",\"cy\"]"),
                        each -> assertThat(each).isEqualTo("orphan_edge Knows [\"dee\",\"ann\"]"),
                        each -> assertThat(each).startsWith("cardinality_violation Mentors"),
                        each -> assertThat(each).startsWith("unique_violation Person"),
                        each -> assertThat(each).isEqualTo("cardinality_violation Team t"));
    }

    @Test
    void syncingEditingAndMergingBackLosesNoEdge() {
        write("main", "insert Likes { from: 'ann', to: 'bob' }  insert Knows { from: 'bob', to: 'ann' }");
        write("work", "insert Likes { from: 'cy', to: 'ann' }");
        merge("main", "work");
        set("work", "ann", "age: 31");
        write("main", "insert Likes { from: 'bob', to: 'cy' }");

        merge("work", "main");
        assertThat(edges("main", "likes")).containsExactly("ann bob", "bob cy", "cy ann");
        assertThat(edges("main", "knows")).containsExactly("bob ann");
    }

    @Test
    void twoBranchesThatBothMergedAThirdDoNotConflictOverIt() {
        fork("main", "third");
        Commit shared = set("third", "ann", "age: 31");
        merge("third", "work");
        merge("third", "main");
        set("work", "ann", "age: 32");
        set("main", "bob", "age: 41");

        assertThat(graph.branches().mergeBase("work", "main").base()).isEqualTo(shared);
        merge("work", "main");
        assertThat(people("main")).containsExactly("ann 32", "bob 41", "cy 50");
    }

    @Test
    void editsThatCancelOutSucceed() {
        write("work", "insert Person { name: 'dee' }  update Person set { age: 1 } where name = 'ann'");
        write("work", "delete Person where name = 'dee'");
        set("work", "ann", "age: 30");
        set("main", "ann", "age: 31");

        assertThat(merge("work", "main").commit()).isNotNull();
        assertThat(people("main")).containsExactly("ann 31", "bob 40", "cy 50");
        assertThat(merge("work", "main").outcome()).isEqualTo(ALREADY_UP_TO_DATE);
    }

    @Test
    void aChildStillReadsAfterItsParentFastForwardsAndWrites() {
        set("work", "ann", "age: 31");
        fork("work", "child");
        merge("work", "main");
        loadPeople("main", "p", 10, 1);

        assertThat(merge("main", "work").outcome()).isEqualTo(FAST_FORWARD);
        set("work", "bob", "age: 41");
        graph.fold();
        reopen(GraphOptions.defaults());
        assertThat(people("child")).containsExactly("ann 31", "bob 40", "cy 50");
        assertThat(people("work")).hasSize(13).contains("bob 41");
    }

    @Test
    void afterACrissCrossAnEntityOnWhichTheBasesDifferConflictsUnlessTheHeadsAgree() {
        Commit ofWork = set("work", "ann", "age: 31");
        set("main", "bob", "age: 0");
        Commit ofMain = set("main", "bob", "age: 41");
        fork("main", "before");
        merge("work", "main");
        merge("before", "work");
        assertThat(graph.branches().mergeBase("work", "main").base())
                .as("equally far, and deeper")
                .isEqualTo(ofMain);

        set("work", "cy", "age: 51");
        fork("main", "agreeing");
        merge("work", "agreeing");
        assertThat(people("agreeing")).containsExactly("ann 31", "bob 41", "cy 51");

        // Against the base of main alone, this would pass for no change.
        set("main", "ann", "age: 30");
        assertThat(conflicts(() -> merge("work", "main"))).containsExactly("divergent_update Person ann");
        assertThat(ofWork.generation()).isLessThan(ofMain.generation());
    }

    @Test
    void theNearerOfTwoBasesIsReportedBeforeTheDeeper() {
        Commit near = set("work", "ann", "age: 31");
        set("main", "bob", "age: 0");
        set("main", "bob", "age: 41");
        fork("main", "before");
        set("main", "bob", "age: 42");
        merge("work", "main");
        merge("before", "work");

        assertThat(graph.branches().mergeBase("work", "main").base()).isEqualTo(near);
    }

    @Test
    void reportsNoMoreThanAThousandConflicts() {
        loadPeople("work", "p", 1001, 1);
        loadPeople("main", "p", 1001, 2);

        MergeConflicts found = conflictsOf(() -> merge("work", "main"));
        assertThat(found.conflicts()).hasSize(1000);
        assertThat(found.truncated()).isTrue();
    }

    @Test
    void blobsAreComparedByContent() {
        migrate("main", SCHEMA.replace("city: String?", "city: String?  photo: Blob?"));
        merge("main", "work");
        putPhoto("work", "ann", 1);
        putPhoto("main", "ann", 1);
        merge("work", "main");

        putPhoto("work", "bob", 1);
        putPhoto("main", "bob", 2);
        assertThat(conflicts(() -> merge("work", "main"))).containsExactly("divergent_update Person bob");
    }

    @Test
    void refusesBranchesThatAreMissingOrTheSame() {
        refused(ErrorCode.NOT_FOUND, "'nope'", () -> merge("nope", "main"));
        refused(ErrorCode.NOT_FOUND, "'nope'", () -> merge("work", "nope"));
        refused(ErrorCode.INVALID_INPUT, "into itself", () -> merge("main", "main"));
    }

    private void putPhoto(String branch, String name, int content) {
        graph.putBlob(
                on(branch),
                BlobSelector.node("Person", name, "photo"),
                new ByteArrayInputStream(new byte[] {(byte) content}),
                null,
                BlobCondition.ALWAYS);
    }

    private void diverge() {
        write("work", "insert Person { name: 'dee', age: 1 }");
        write("work", "delete Person where name = 'bob'");
        set("work", "ann", "age: 31, city: 'Oslo'");
        write("main", "insert Person { name: 'dee', age: 2 }");
        set("main", "bob", "age: 41");
        set("main", "ann", "age: 32, email: 'a@'");
    }
}
