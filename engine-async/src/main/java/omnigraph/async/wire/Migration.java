package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import omnigraph.compiler.error.Diagnostic;
import omnigraph.compiler.migration.MigrationPlan;
import omnigraph.compiler.migration.MigrationStep;
import org.jspecify.annotations.Nullable;

/** What a new schema would change, or has changed. It has a commit only in the second case. */
public record Migration(MigrationPlan plan, @Nullable Commit commit) implements Wire {

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeBooleanField("supported", plan.isSupported());
        json.writeArrayFieldStart("steps");
        for (MigrationStep step : plan.steps()) {
            json.writeStartObject();
            json.writeStringField("entity_kind", step.type().kind());
            json.writeStringField("type_name", step.type().name());
            json.writeStringField("description", step.describe());
            json.writeBooleanField("checks_rows", step instanceof MigrationStep.RowCheck);
            json.writeEndObject();
        }
        json.writeEndArray();
        writeAll(json, "refusals", plan.refusals());
        writeAll(json, "warnings", plan.warnings());
        Wire.writeField(json, "commit", commit);
    }

    private static void writeAll(JsonGenerator json, String key, List<Diagnostic> diagnostics) throws IOException {
        json.writeArrayFieldStart(key);
        for (Diagnostic diagnostic : diagnostics) {
            Wire.write(json, new DiagnosticJson(diagnostic));
        }
        json.writeEndArray();
    }
}
