package omnigraph.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import omnigraph.compiler.error.Diagnostic;
import omnigraph.compiler.error.DiagnosticCode;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Statement;
import omnigraph.compiler.lint.LintReport;
import omnigraph.compiler.lint.Linter;
import omnigraph.compiler.migration.MigrationPlan;
import omnigraph.compiler.migration.MigrationPlanner;
import omnigraph.compiler.migration.MigrationStep;
import omnigraph.compiler.query.QueryCompiler;
import omnigraph.compiler.schema.CompiledSchema;
import omnigraph.compiler.schema.SchemaCompiler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DiagnosticCasesTest {
    private record Outcome(List<Diagnostic> diagnostics, Object output) {}

    @ParameterizedTest(name = "{0}")
    @MethodSource("omnigraph.compiler.DiagnosticCase#all")
    void behavesAsWritten(DiagnosticCase example) throws IOException {
        Outcome outcome = run(example);

        Object said = outcome.output();
        if (example.code().equals("ok")) {
            assertThat(outcome.diagnostics()).as("%s", example).isEmpty();
        } else {
            assertThat(outcome.diagnostics()).as("%s", example).isNotEmpty();
            Diagnostic first = outcome.diagnostics().getFirst();
            said = first.summary();
            assertThat(first.code()).as("%s: %s", example, said).isEqualTo(example.code());
            assertThat(first.position()).as("%s: %s", example, said).isEqualTo(example.position());
        }
        for (String phrase : example.phrases()) {
            assertThat(said.toString()).as("%s", example).contains(phrase);
        }
    }

    @Test
    void everyCodeHasACaseAndIsDocumented() throws IOException {
        List<String> codes =
                Arrays.stream(DiagnosticCode.values()).map(DiagnosticCode::id).toList();
        Path docs = Path.of(System.getProperty("project.root"), "docs");
        String manual = Files.readString(docs.resolve("schemas.md")) + Files.readString(docs.resolve("queries.md"));

        assertThat(DiagnosticCase.all()).extracting(DiagnosticCase::code).containsAll(codes);
        assertThat(codes)
                .filteredOn(code -> !manual.matches("(?s).*\\b" + code + "\\b.*"))
                .isEmpty();
    }

    private static Outcome run(DiagnosticCase example) throws IOException {
        String text = example.text();
        try {
            return switch (example.folder()) {
                case "schemas" -> new Outcome(List.of(), SchemaCompiler.compile(text));
                case "queries" ->
                    new Outcome(
                            List.of(),
                            shape(QueryCompiler.request(DiagnosticCase.library(), text, null)
                                    .statement()));
                case "lint" ->
                    new Outcome(
                            Linter.lint(DiagnosticCase.library(), text).findings().stream()
                                    .map(LintReport.Finding::diagnostic)
                                    .toList(),
                            "");
                case "migrations" -> migrate(SchemaCompiler.compile(example.accepted()), text);
                case String other -> throw new IllegalArgumentException("no runner for the folder " + other);
            };
        } catch (GraphException e) {
            assertThat(e.code()).isEqualTo(ErrorCode.INVALID_SOURCE);
            var diagnostic = (Diagnostic) e.detail();
            assertThat(e)
                    .hasMessageStartingWith(
                            "%s at line %s, column %s: ",
                            diagnostic.code(),
                            diagnostic.position().line(),
                            diagnostic.position().column());
            return new Outcome(List.of(diagnostic), "");
        }
    }

    private static Object shape(Statement statement) {
        return statement instanceof Statement.Run(Query.Read read)
                ? read.outputs().stream().map(Query.Output::name).toList()
                : statement;
    }

    private static Outcome migrate(CompiledSchema accepted, String text) {
        MigrationPlan plan = MigrationPlanner.plan(accepted.catalog(), accepted.identities(), text);
        return new Outcome(
                Stream.concat(plan.refusals().stream(), plan.warnings().stream())
                        .toList(),
                plan.steps().stream().map(MigrationStep::describe).toList());
    }
}
