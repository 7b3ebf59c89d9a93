package omnigraph.compiler.migration;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Identities;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.Diagnostic;
import omnigraph.compiler.error.DiagnosticCode;
import omnigraph.compiler.schema.CompiledSchema;
import omnigraph.compiler.syntax.SchemaFile;
import omnigraph.compiler.syntax.Source;
import org.jspecify.annotations.Nullable;

/** Collects a plan, and places each diagnostic at the nearest declaration that the new text has. */
final class PlanBuilder {
    private final Source source;
    private final SchemaFile file;
    private final Map<String, Integer> places = new HashMap<>();
    private final List<MigrationStep> steps = new ArrayList<>();
    private final List<Diagnostic> refusals = new ArrayList<>();
    private final List<Diagnostic> warnings = new ArrayList<>();

    PlanBuilder(Source source) {
        this.source = source;
        this.file = SchemaFile.parse(source);
        Stream.<SchemaFile.TypeDecl>concat(file.nodes().stream(), file.edges().stream())
                .forEach(this::locate);
    }

    SchemaFile file() {
        return file;
    }

    void add(MigrationStep step) {
        steps.add(step);
    }

    void drop(DiagnosticCode code, MigrationStep step) {
        add(step);
        warnings.add(source.diagnostic(
                code,
                place(step.type(), null),
                "this will " + step.describe() + " and its data",
                "to rename it instead, use `@rename_from`"));
    }

    void refuse(
            DiagnosticCode code,
            @Nullable EntityType type,
            @Nullable Property property,
            String message,
            @Nullable String fix) {
        refusals.add(source.diagnostic(code, type == null ? 0 : place(type, property), message, fix));
    }

    MigrationPlan build(CompiledSchema schema) {
        return new MigrationPlan(List.copyOf(steps), List.copyOf(refusals), List.copyOf(warnings), schema);
    }

    private void locate(SchemaFile.TypeDecl type) {
        String name = type.name().text();
        places.put(Identities.path(type.kind(), name), type.name().at());
        for (SchemaFile.PropertyDecl property : type.body().properties()) {
            places.put(
                    Identities.path(type.kind(), name, property.name().text()),
                    property.name().at());
        }
    }

    private int place(EntityType type, @Nullable Property property) {
        int ofType = places.getOrDefault(Identities.path(type.kind(), type.name()), 0);
        return property == null
                ? ofType
                : places.getOrDefault(Identities.path(type.kind(), type.name(), property.name()), ofType);
    }
}
