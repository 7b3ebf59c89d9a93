package omnigraph.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.error.Diagnostic;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Relation;
import omnigraph.compiler.lint.Linter;
import omnigraph.compiler.migration.MigrationPlanner;
import omnigraph.compiler.query.QueryCompiler;
import omnigraph.compiler.schema.CompiledSchema;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.compiler.syntax.LanguageParser;
import omnigraph.compiler.syntax.QueryFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Text that is very long, very deep, oddly saved or damaged. */
class UnusualSourceTest {
    private static final Pattern TOKEN = Pattern.compile("\"[^\"]*\"|[$@]?\\w+|\\.\\.|->|\\S");

    /** For a longer run, pass {@code -Dfuzz.rounds=300000}. */
    private static final int FUZZ_ROUNDS = Integer.getInteger("fuzz.rounds", 5_000);

    private final Catalog catalog;

    UnusualSourceTest() throws IOException {
        catalog = DiagnosticCase.library();
    }

    @Test
    void aMebibyteOfAlternativesStaysFlat() {
        Query.Read read = match("$a.age = 0" + " or $a.age = 12345".repeat(60_000));

        assertThat(((Expr.Or) ((Relation.Filter) read.rows()).predicate()).operands())
                .hasSize(60_001);
    }

    @Test
    void theDeepestNestingCompiles() {
        assertThat(match("not (true or ".repeat(62) + "true" + ")".repeat(62)).outputs())
                .hasSize(1);
        assertThat(match("not { $a.alive ".repeat(62) + "}".repeat(62)).outputs())
                .hasSize(1);
    }

    @Test
    void whatWouldDeepenATreeFurtherIsRefused() {
        for (String clauses : List.of(
                "(".repeat(500_000),
                "[".repeat(500_000),
                "not {".repeat(100_000),
                "not ".repeat(100_000) + "true",
                "$a knows $a ".repeat(10_000),
                "$_: Book ".repeat(10_000),
                "not { $a.alive } ".repeat(10_000))) {
            assertThatThrownBy(() -> match(clauses)).hasMessageStartingWith("Q006");
        }
    }

    @Test
    void aByteOrderMarkAndCarriageReturnsChangeNothing() {
        String text = "// two lines\nquery q() {\n  match { $a: Author { name: \"x\ny\" } }\n  return { $a.name }\n}\n";

        assertThat(QueryCompiler.compile(catalog, "\uFEFF" + text.replace("\n", "\r\n"), null))
                .isEqualTo(QueryCompiler.compile(catalog, text, null));
    }

    @Test
    void noBreakSpacesSeparateTokensAndStayInStrings() {
        String text = "query q() { match { $a: Author { name: \"x\u00A0y\" } } return { $a.name } }";
        var clean = QueryCompiler.compile(catalog, text, null);

        for (String space : List.of("\u00A0", "\u202F", "\u3000")) {
            assertThat(QueryCompiler.compile(catalog, text.replace(" ", space), null))
                    .isEqualTo(clean);
        }
        assertThat(clean.toString()).contains("x\u00A0y");
    }

    @ParameterizedTest
    @CsvSource({
        "201C, left double quotation mark, straight double quotes",
        "2019, right single quotation mark, straight double quotes",
        "2013, en dash, plain hyphen",
        "200B, zero width space, U+200B",
        "0000, null, UTF-16"
    })
    void whatAnEditorPutInIsNamed(String hex, String name, String advice) {
        String text =
                "query q() { match { $a: Author { name: %cx } } return { $a } }".formatted(Integer.parseInt(hex, 16));

        var found = (Diagnostic)
                catchThrowableOfType(GraphException.class, () -> QueryCompiler.compile(catalog, text, null))
                        .detail();

        assertThat(found.render(text)).contains("column 40", name, advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            load csv "u" into node:Author mode append header                    | true
            /* query */ set engine = "; query"; reset all; load/**/csv          | true
            /* load csv */ query load() { insert Author { name: "load csv" } }  | false
            set engine = csv                                                    | false
            """)
    void aLoadIsToldFromItsFirstTokens(String text, boolean isLoad) {
        assertThat(QueryFile.loadsCsv(text)).isEqualTo(isLoad);
    }

    @Test
    void theCaretStandsUnderTheFault() {
        String text = "\uFEFFquery q() {\r\n\tmatch { /* é😀 */ $a: Autor }\r\n return { $a } }";

        var found = (Diagnostic)
                catchThrowableOfType(GraphException.class, () -> QueryCompiler.compile(catalog, text, null))
                        .detail();

        assertThat(found.position()).isEqualTo(new Diagnostic.Position(2, 23, 42));
        assertThat(found.render(text)).isEqualTo("""
                T1 at line 2, column 23: unknown node type `Autor`
                 2 |  match { /* é😀 */ $a: Autor }
                   |                       ^
                   = did you mean `Author`?""");
    }

    @Test
    void damagedFilesGetDiagnosticsAndDoNotSwellTheParsersCache() throws IOException {
        List<DiagnosticCase> cases = DiagnosticCase.all();
        List<String> vocabulary = cases.stream()
                .flatMap(example -> tokens(example).stream())
                .distinct()
                .toList();
        CompiledSchema accepted = SchemaCompiler.compile("node A { a: I32?  k: String @key }  edge E: A -> A");
        var random = new Random(1);
        for (int round = 0; round < FUZZ_ROUNDS; round++) {
            DiagnosticCase example = cases.get(random.nextInt(cases.size()));
            List<String> tokens = new ArrayList<>(tokens(example));
            for (int edits = 1 + random.nextInt(3); edits > 0 && !tokens.isEmpty(); edits--) {
                List<String> donors = random.nextBoolean() ? tokens : vocabulary;
                String donor = donors.get(random.nextInt(donors.size()));
                int at = random.nextInt(tokens.size());
                tokens.set(at, List.of("", donor, donor + " " + tokens.get(at)).get(random.nextInt(3)));
            }
            String text = String.join(" ", tokens);
            try {
                if (example.folder().equals("schemas") || example.folder().equals("migrations")) {
                    MigrationPlanner.plan(accepted.catalog(), accepted.identities(), text);
                } else {
                    Linter.lint(catalog, text)
                            .findings()
                            .forEach(finding -> assertThat(finding.diagnostic().render(text))
                                    .contains("^"));
                }
            } catch (GraphException e) {
                assertThat(e.detail()).as(text).isInstanceOf(Diagnostic.class);
            } catch (RuntimeException e) {
                throw new AssertionError(text, e);
            }
        }

        int states = Arrays.stream(new LanguageParser(null).getInterpreter().decisionToDFA)
                .mapToInt(dfa -> dfa.states.size())
                .sum();
        assertThat(states).isLessThan(1_000);
    }

    private static List<String> tokens(DiagnosticCase example) {
        return TOKEN.matcher(example.text()).results().map(MatchResult::group).toList();
    }

    private Query.Read match(String clauses) {
        return (Query.Read) QueryCompiler.compile(
                catalog, "query q() { match { $a: Author " + clauses + " } return { $a } }", null);
    }
}
