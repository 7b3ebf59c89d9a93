package omnigraph.compiler.migration;

import static omnigraph.compiler.error.DiagnosticCode.EDGE_TYPE_DROPPED;
import static omnigraph.compiler.error.DiagnosticCode.NODE_TYPE_DROPPED;
import static omnigraph.compiler.error.DiagnosticCode.STRUCTURE_CHANGED;
import static omnigraph.compiler.error.DiagnosticCode.UNMET_CARDINALITY;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.catalog.Identities;
import omnigraph.compiler.schema.CompiledSchema;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.compiler.syntax.SchemaFile;
import omnigraph.compiler.syntax.Source;

/** Compares a new schema with the accepted one. */
public final class MigrationPlanner {
    private MigrationPlanner() {}

    /** Throws only if {@code source} is not a schema. A change that cannot be made is a refusal in the plan. */
    public static MigrationPlan plan(Catalog accepted, Identities identities, String source) {
        Catalog draft = SchemaCompiler.compile(source).catalog();
        var plan = new PlanBuilder(new Source(source));
        Identities carried = new IdentityMatcher(identities, plan).match(accepted, draft);
        Catalog next = SchemaCompiler.restore(source, carried);

        checkInterfaces(accepted, plan);
        Map<Integer, EntityType> unmatched = new LinkedHashMap<>();
        accepted.types().forEach(type -> unmatched.put(type.id(), type));
        for (EntityType type : next.types()) {
            EntityType old = unmatched.remove(type.id());
            if (old != null) {
                new TypeDiff(old, type, plan).compare();
                continue;
            }
            plan.add(new MigrationStep.AddType(type));
            if (type instanceof EdgeType edge
                    && edge.cardinality().min() > 0
                    && edge.source().id() < identities.nextId()) {
                plan.refuse(
                        UNMET_CARDINALITY,
                        type,
                        null,
                        "the stored %s nodes cannot meet %s of a new edge type"
                                .formatted(edge.source().name(), edge.cardinality()),
                        null);
            }
        }
        for (EntityType old : unmatched.values()) {
            plan.drop(old instanceof EdgeType ? EDGE_TYPE_DROPPED : NODE_TYPE_DROPPED, new MigrationStep.DropType(old));
        }
        return plan.build(new CompiledSchema(next, carried));
    }

    private static void checkInterfaces(Catalog accepted, PlanBuilder plan) {
        Set<String> kept = plan.file().interfaces().stream()
                .map(template -> template.name().text())
                .collect(Collectors.toSet());
        for (SchemaFile.Interface template :
                SchemaFile.parse(new Source(accepted.source())).interfaces()) {
            if (!kept.contains(template.name().text())) {
                plan.refuse(
                        STRUCTURE_CHANGED,
                        null,
                        null,
                        "the interface `" + template.name() + "` cannot be renamed or removed",
                        null);
            }
        }
    }
}
