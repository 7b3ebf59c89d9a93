package omnigraph.cli.output;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.Diagnostic;
import omnigraph.compiler.lint.LintReport;
import omnigraph.compiler.lint.LintReport.Field;
import omnigraph.compiler.lint.LintReport.Finding;
import omnigraph.compiler.lint.LintReport.QuerySummary;
import omnigraph.compiler.lint.LintReport.Severity;
import omnigraph.compiler.lint.LintReport.Use;

/** The linter's report on {@code source}, as text and as JSON. */
public record LintOutput(SourceText source, LintReport report) implements Wire {

    private interface ItemWriter<T> {
        void write(JsonGenerator json, T item) throws IOException;
    }

    public String text() {
        var text = new StringBuilder();
        for (Finding finding : report.findings()) {
            text.append(source.explain(word(finding.severity()), finding.diagnostic()))
                    .append("\n\n");
        }
        return text
                + "%s: %s valid, %s, %s"
                        .formatted(
                                Printable.line(source.name()),
                                report.queries().size(),
                                Console.count(count(Severity.ERROR), "error"),
                                Console.count(count(Severity.WARNING), "warning"));
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeBooleanField("ok", !report.hasErrors());
        writeObjects(json, "findings", report.findings(), LintOutput::writeFinding);
        writeObjects(json, "queries", report.queries(), LintOutput::writeQuery);
    }

    private long count(Severity severity) {
        return report.findings().stream()
                .filter(finding -> finding.severity() == severity)
                .count();
    }

    private static void writeFinding(JsonGenerator json, Finding finding) throws IOException {
        Diagnostic diagnostic = finding.diagnostic();
        json.writeStringField("severity", word(finding.severity()));
        json.writeStringField("code", diagnostic.code());
        json.writeStringField("message", diagnostic.message());
        Wire.writeOptional(json, "fix", diagnostic.fix());
        Wire.writeOptional(json, "query", finding.query());
        json.writeNumberField("line", diagnostic.position().line());
        json.writeNumberField("column", diagnostic.position().column());
    }

    private static void writeQuery(JsonGenerator json, QuerySummary query) throws IOException {
        json.writeStringField("name", query.name());
        json.writeStringField("kind", word(query.kind()));
        Wire.writeOptional(json, "description", query.description());
        Wire.writeOptional(json, "instruction", query.instruction());
        writeObjects(json, "params", query.parameters(), LintOutput::writeField);
        writeObjects(json, "columns", query.columns(), LintOutput::writeField);
        writeObjects(json, "reads", query.reads(), LintOutput::writeUse);
        writeObjects(json, "writes", query.writes(), LintOutput::writeUse);
    }

    private static void writeField(JsonGenerator json, Field field) throws IOException {
        json.writeStringField("name", field.name());
        json.writeStringField("type", field.type());
        json.writeBooleanField("nullable", field.nullable());
        if (!field.fields().isEmpty()) {
            writeObjects(json, "fields", field.fields(), LintOutput::writeField);
        }
    }

    private static void writeUse(JsonGenerator json, Use use) throws IOException {
        json.writeStringField("kind", use.kind());
        json.writeStringField("type", use.type());
        json.writeFieldName("properties");
        json.writeArray(
                use.properties().toArray(String[]::new), 0, use.properties().size());
    }

    private static <T> void writeObjects(JsonGenerator json, String key, List<T> items, ItemWriter<T> writer)
            throws IOException {
        json.writeArrayFieldStart(key);
        for (T item : items) {
            Wire.write(json, fields -> writer.write(fields, item));
        }
        json.writeEndArray();
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
