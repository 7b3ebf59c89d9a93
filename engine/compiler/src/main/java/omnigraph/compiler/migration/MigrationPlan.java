package omnigraph.compiler.migration;

import java.util.List;
import omnigraph.compiler.error.Diagnostic;
import omnigraph.compiler.schema.CompiledSchema;

/**
 * How a new schema differs from the accepted one. Diagnostics point into the new text.
 *
 * @param steps empty if only comments, hints or the order of declarations differ
 * @param refusals changes that cannot be made; a plan with any must not be applied
 * @param warnings one for each step that drops data
 * @param schema the new schema, in which whatever was kept or renamed has its old id
 */
public record MigrationPlan(
        List<MigrationStep> steps, List<Diagnostic> refusals, List<Diagnostic> warnings, CompiledSchema schema) {

    public boolean isSupported() {
        return refusals.isEmpty();
    }

    /** Throws the first refusal, if there is one. */
    public void requireSupported() {
        if (!isSupported()) {
            throw refusals.getFirst().toException();
        }
    }
}
