package omnigraph.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.lint.LintReport;
import omnigraph.compiler.lint.Linter;
import omnigraph.compiler.migration.MigrationPlanner;
import omnigraph.compiler.schema.CompiledSchema;
import omnigraph.compiler.schema.SchemaCompiler;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CookbookTest {
    @ParameterizedTest
    @ValueSource(strings = {"second-brain", "industry-intel"})
    void compilesUnchanged(String name) throws IOException {
        Path cookbook = Path.of(System.getProperty("project.root"), "../shared/data/cookbooks", name);
        assumeTrue(Files.isDirectory(cookbook), "the cookbooks are not at " + cookbook);

        CompiledSchema schema = SchemaCompiler.compile(Files.readString(cookbook.resolve("schema.pg")));
        Catalog catalog = SchemaCompiler.restore(schema.catalog().source(), schema.identities());

        assertThat(catalog.types()).isNotEmpty().isEqualTo(schema.catalog().types());
        assertThat(MigrationPlanner.plan(catalog, schema.identities(), catalog.source())
                        .steps())
                .isEmpty();
        try (var files = Files.list(cookbook.resolve("queries"))) {
            for (Path file : files.toList()) {
                String text = Files.readString(file);
                LintReport report = Linter.lint(catalog, text);

                assertThat(report.hasErrors())
                        .as("%s: %s", file, report.findings())
                        .isFalse();
                assertThat(report.queries()).hasSize((int)
                        text.lines().filter(line -> line.startsWith("query ")).count());
            }
        }
    }
}
