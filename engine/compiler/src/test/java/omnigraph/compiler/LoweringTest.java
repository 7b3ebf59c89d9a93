package omnigraph.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Relation;
import omnigraph.compiler.ir.Request;
import omnigraph.compiler.ir.Setting;
import omnigraph.compiler.lint.LintReport;
import omnigraph.compiler.lint.LintReport.Field;
import omnigraph.compiler.lint.LintReport.Use;
import omnigraph.compiler.lint.Linter;
import omnigraph.compiler.query.QueryCompiler;
import omnigraph.compiler.type.Scalar;
import org.junit.jupiter.api.Test;

/** The rules of the language that the compiler spells out in the IR. */
class LoweringTest {
    private final Catalog catalog;

    LoweringTest() throws IOException {
        catalog = DiagnosticCase.library();
    }

    @Test
    void typesDecideTheDirectionWhereverTheyAreStated() {
        assertThat(firstTraversal("$x wrote $y").steps().getFirst().forward()).isTrue();
        assertThat(firstTraversal("$x wrote $y  $x: Book").steps().getFirst().forward())
                .isFalse();
        assertThat(firstTraversal("$x wrote $y  $y knows $z").steps().getFirst().forward())
                .isFalse();
        assertThat(firstTraversal("$x <knows> $y").steps())
                .extracting(Relation.Step::forward)
                .containsExactly(true, false);
    }

    @Test
    void aPathBetweenTwoTypesHasOneHop() {
        assertThat(firstTraversal("$x wrote{1,3} $y").maxHops()).isEqualTo(1);
        assertThat(firstTraversal("$x knows{2,} $y").maxHops()).isEqualTo(Relation.Traversal.UNBOUNDED);
    }

    @Test
    void eachAnonymousVariableIsNewAndASecondBindingIsNot() {
        assertThat(read("match { $p: Author  $p knows $_  $p knows $_  $p: Author } return { $p }")
                        .variables())
                .isEqualTo(3);
    }

    @Test
    void aLiteralTakesThePropertysTypeOnlyIfItIsExact() {
        assertThat(comparison("$a.age > 3.0").right()).isEqualTo(new Expr.Literal(3L, Scalar.I32));
        assertThat(comparison("$a.age > 3000000000").right()).isEqualTo(new Expr.Literal(3_000_000_000L, Scalar.I64));
        assertThat(comparison("$a.age > 2.5").left()).isInstanceOf(Expr.Convert.class);
        assertThat(comparison("$a.fame = 0.5").right()).isEqualTo(new Expr.Literal(0.5, Scalar.F32));
        assertThat(comparison("$a.fame = 0.1").right()).isEqualTo(new Expr.Literal(0.1, Scalar.F64));
        assertThat(comparison("$a.fame = 16777217").right()).isEqualTo(new Expr.Literal(16777217.0, Scalar.F64));
        assertThat(comparison("$a.sales > -1").right()).isEqualTo(new Expr.Literal(-1L, Scalar.I64));
    }

    @Test
    void tiesBreakByNamedVariablesAndThenByAnonymousOnes() {
        var sort = (Relation.Sort)
                read("match { $_ knows $z  $z $e:(knows | taught) $b } return { $z.age } order { $z.age desc }")
                        .rows();

        assertThat(sort.keys())
                .map(key -> key.value() instanceof Expr.Field field ? field.variable() + "." + field.name() : "type")
                .containsExactly("$z.age", "$b.@id", "type", "$e.@id", "$z.@id", "$_.@id");
    }

    @Test
    void groupsBreakTiesByTheirKeysFromLeftToRight() {
        Query.Read read = read("match { $a wrote $b } return { $a.genre, count($b) as n, $a.age } order { n desc }");

        assertThat(((Relation.Sort) read.rows()).keys())
                .extracting(Relation.SortKey::value)
                .containsExactly(value(read, 1), value(read, 0), value(read, 2));
    }

    @Test
    void onlyTheChosenQueryIsChecked() {
        String text = "query broken() { delete Nobody where true }  query sound() { delete Book where true }";

        assertThat(QueryCompiler.compile(catalog, text, "sound").name()).isEqualTo("sound");
        assertThatThrownBy(() -> QueryCompiler.compile(catalog, text, null)).hasMessageContaining("2 queries");
        assertThatThrownBy(() -> QueryCompiler.compile(catalog, text, "sond"))
                .hasMessageContaining("did you mean `sound`?");
    }

    @Test
    void theLastWordOnASettingWins() {
        Request request = QueryCompiler.request(
                catalog,
                "set engine = a; reset ann_nprobes; set ann_nprobes = 1; set ann_nprobes = 2; reset engine; show all;",
                null);

        assertThat(request.settings()).isEqualTo(Map.of(Setting.ANN_NPROBES, 2L));
        assertThat(request.resets()).isEqualTo(Set.of(Setting.ENGINE));
    }

    @Test
    void lintGivesShapesReadsWritesAndEachQuerysError() {
        LintReport report = Linter.lint(catalog, """
                query books($min: I32?) @description("by age") {
                  match { $a wrote $b  $a.age > $min } return { $b, count($a) as n, max($a.born) }
                }
                query one() { delete Nobody where true }
                query two() { delete Book where nothing }
                query tidy() { delete Shelf where desc is null }
                """);

        assertThat(report.findings()).extracting(LintReport.Finding::query).containsExactly("one", "two");
        LintReport.QuerySummary books = report.queries().getFirst();
        assertThat(books.description()).isEqualTo("by age");
        assertThat(books.parameters()).containsExactly(new Field("min", "I32", true, List.of()));
        assertThat(books.columns().getFirst().fields())
                .extracting(Field::name)
                .containsExactly("@id", "title", "blurb");
        assertThat(books.columns())
                .endsWith(new Field("n", "I64", false, List.of()), new Field("a.born", "Date", true, List.of()));
        assertThat(books.reads())
                .containsExactly(
                        new Use("node", "Author", List.of("age", "born")),
                        new Use("node", "Book", List.of("@id", "blurb", "title")),
                        new Use("edge", "Wrote", List.of()));
        assertThat(report.queries().getLast().writes()).extracting(Use::type).containsExactly("Shelf", "In");
    }

    private static Expr value(Query.Read read, int column) {
        return ((Query.Output.Value) read.outputs().get(column)).value();
    }

    private Relation.Traversal firstTraversal(String clauses) {
        return ((Relation.Pattern)
                        read("match { " + clauses + " } return { $x }").rows())
                .traversals()
                .getFirst();
    }

    private Expr.Compare comparison(String filter) {
        return (Expr.Compare) ((Relation.Filter) read("match { $a: Author " + filter + " } return { $a }")
                        .rows())
                .predicate();
    }

    private Query.Read read(String body) {
        return (Query.Read) QueryCompiler.compile(catalog, "query q() { " + body + " }", null);
    }
}
