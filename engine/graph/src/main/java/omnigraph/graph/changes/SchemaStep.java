package omnigraph.graph.changes;

import java.util.List;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import org.jspecify.annotations.Nullable;

/** The schema that a commit brought. A rename changes no entity, so a consumer that keeps names must apply it itself. */
public record SchemaStep(Catalog catalog, List<Rename> renames) {
    /** The type, or else this property of it, was called {@code from}. */
    public record Rename(EntityType type, @Nullable String property, String from) {}
}
