package omnigraph.graph;

import static omnigraph.compiler.error.ErrorCode.CONSTRAINT_VIOLATED;
import static org.assertj.core.api.Assertions.assertThat;

import omnigraph.graph.load.LoadMode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Every rule, wherever the rows that it concerns happen to be. */
@ParameterizedClass
@EnumSource(ConstraintTest.Storage.class)
class ConstraintTest extends GraphFixture {
    enum Storage {
        OVERLAY,
        FOLDED,
        ALWAYS_IN_FILES
    }

    @Parameter
    Storage storage;

    @BeforeEach
    void seed() {
        create("""
                node Shelf { code: String @key  room: I32?  tag: String?  @unique(room, tag)  @range(room, 1..9) }
                node Book { isbn: String @key  state: enum(new, worn)?  @check(isbn, "^b") }
                edge On: Book -> Shelf @card(1..1)
                edge Cites: Book -> Book @card(0..2)
                """, GraphOptions.defaults().withUpkeep(storage == Storage.ALWAYS_IN_FILES ? 1 : 1 << 20, 1 << 20));
        load(LoadMode.APPEND, """
                {'edge':'On','id':'o1','from':'b1','to':'s1'}
                {'type':'Shelf','data':{'code':'s1','room':1,'tag':'x'}}
                {'type':'Shelf','data':{'code':'s2','room':2,'tag':'x'}}
                {'type':'Book','data':{'isbn':'b1'}}
                {'edge':'Cites','from':'b1','to':'b1'}
                """);
        if (storage == Storage.FOLDED) {
            graph.fold();
        }
    }

    @Test
    void valuesAreJudgedOnTheFinalState() {
        refused(CONSTRAINT_VIOLATED, "@range", () -> mutate("update Shelf set { room: 10 } where code = \"s1\""));
        refused(CONSTRAINT_VIOLATED, "@check", () -> mutate("insert Book { isbn: \"x\" }"));

        mutate("insert Shelf { code: \"s3\", room: 10 }  update Shelf set { room: 3 } where room = 10");
        assertThat(rows("match { $s: Shelf } return { $s.room }")).containsExactly("1", "2", "3");
    }

    @Test
    void uniqueTuplesMayBeSwappedButNotShared() {
        refused(CONSTRAINT_VIOLATED, "@unique(room, tag)", () -> mutate("update Shelf set { room: 1 } where room = 2"));

        mutate("update Shelf set { room: 2 } where code = \"s1\"  update Shelf set { room: 1 } where code = \"s2\"");
        mutate("insert Shelf { code: \"s3\", room: 1 }  insert Shelf { code: \"s4\", room: 1 }");
        assertThat(rows("match { $s: Shelf { room: 1 } } return { $s.code }")).containsExactly("s2", "s3", "s4");
    }

    @Test
    void anEdgeMayPrecedeItsNodeButNotOutliveIt() {
        refused(
                CONSTRAINT_VIOLATED,
                "leads to Book \"b9\", which does not exist",
                () -> mutate("insert Cites { from: \"b1\", to: \"b9\" }"));
        refused(
                CONSTRAINT_VIOLATED,
                "leads from Book \"b1\"",
                () -> mutate("delete Book where isbn = \"b1\"  insert On { from: \"b1\", to: \"s1\" }"));

        mutate("insert On { from: \"b2\", to: \"s2\" }  insert Book { isbn: \"b2\" }");
        assertThat(rows("match { $b on $s } return { $b.isbn, $s.code }")).containsExactly("b1 s1", "b2 s2");
    }

    @Test
    void cardinalityHoldsFromBothSides() {
        refused(CONSTRAINT_VIOLATED, "0 On edges", () -> mutate("insert Book { isbn: \"b2\" }"));
        refused(CONSTRAINT_VIOLATED, "2 On edges", () -> mutate("insert On { from: \"b1\", to: \"s2\" }"));
        refused(CONSTRAINT_VIOLATED, "0 On edges", () -> mutate("delete On where from = \"b1\""));
        refused(CONSTRAINT_VIOLATED, "0 On edges", () -> mutate("delete Shelf where code = \"s1\""));
        refused(CONSTRAINT_VIOLATED, "3 Cites", () -> mutate("insert Cites { from: \"b1\", to: \"b1\" }".repeat(2)));

        mutate("delete On where from = \"b1\"  insert On { from: \"b1\", to: \"s2\" }");
        assertThat(rows("match { $b on $s } return { $s.code }")).containsExactly("s2");
    }

    @Test
    void deletingANodeTakesEachOfItsEdgesOnce() {
        var result = mutate("delete Book where isbn = \"b1\"");

        assertThat(result.affectedNodes()).isEqualTo(1);
        assertThat(result.affectedEdges()).isEqualTo(2);
    }

    @Test
    void aReplacedNodeLosesItsOmittedValuesAndKeepsItsEdges() {
        mutate("insert Shelf { code: \"s1\" }");

        assertThat(rows("match { $b on $s } return { $b.isbn, $s.code, $s.room }"))
                .containsExactly("b1 s1");
    }

    @Test
    void aLoadNamesTheLineThatBreaksARule() {
        String shelf = "{'type':'Shelf','data':{'code':'s3'}}\n\n";

        refused(
                CONSTRAINT_VIOLATED,
                "line 3: Shelf \"s4\" breaks @unique",
                () -> load(LoadMode.MERGE, shelf + "{'type':'Shelf','data':{'code':'s4','room':1,'tag':'x'}}"));
        refused(
                CONSTRAINT_VIOLATED,
                "line 3: Cites edge",
                () -> load(LoadMode.MERGE, shelf + "{'edge':'cites','from':'b1','to':'b9'}"));
        refused(
                CONSTRAINT_VIOLATED,
                "line 3: Book \"b1\" would have 2",
                () -> load(LoadMode.MERGE, shelf + "{'edge':'On','from':'b1','to':'s3'}"));
        refused(
                CONSTRAINT_VIOLATED,
                "line 3: Book \"b2\" would have 0",
                () -> load(LoadMode.MERGE, shelf + "{'type':'Book','data':{'isbn':'b2'}}"));
        refused(
                CONSTRAINT_VIOLATED,
                "line 3: Book.state",
                () -> load(LoadMode.MERGE, shelf + "{'type':'Book','data':{'isbn':'b1','state':'lost'}}"));
    }

    @Test
    void replacingAnEdgeChecksTheSourceThatLostIt() {
        refused(CONSTRAINT_VIOLATED, "Book \"b1\" would have 0", () -> load(LoadMode.MERGE, """
                {'type':'Book','data':{'isbn':'b2'}}
                {'edge':'On','id':'o1','from':'b2','to':'s1'}
                """));
    }

    @Test
    void overwriteNeverStrandsAKeptEdge() {
        refused(CONSTRAINT_VIOLATED, "strand", () -> load(LoadMode.OVERWRITE, "{'type':'Shelf','data':{'code':'s2'}}"));

        load(LoadMode.OVERWRITE, "{'type':'Shelf','data':{'code':'s1','room':7}}");
        assertThat(rows("match { $s: Shelf } return { $s.code, $s.room }")).containsExactly("s1 7");
        assertThat(rows("match { $b on $s } return { $b.isbn, $s.room }")).containsExactly("b1 7");
    }
}
