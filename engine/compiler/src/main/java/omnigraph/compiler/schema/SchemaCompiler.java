package omnigraph.compiler.schema;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Identities;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.syntax.Source;

/** Compiles schemas. A refusal is {@link ErrorCode#INVALID_SOURCE}, with a diagnostic. */
public final class SchemaCompiler {
    private SchemaCompiler() {}

    /** The schema of a new graph. */
    public static CompiledSchema compile(String source) {
        Map<String, Integer> ids = new LinkedHashMap<>();
        Catalog catalog = new CatalogBuilder(
                        new Source(source),
                        path -> ids.computeIfAbsent(path, _ -> Property.FIRST_DECLARED_ID + ids.size()),
                        Map.of())
                .build();
        Map<Integer, List<Integer>> keyOrders = new LinkedHashMap<>();
        for (EntityType type : catalog.types()) {
            List<Property> key = type.constraints().key();
            if (!key.isEmpty()) {
                keyOrders.put(type.id(), key.stream().map(Property::id).toList());
            }
        }
        return new CompiledSchema(
                catalog,
                new Identities(
                        Collections.unmodifiableMap(ids),
                        Collections.unmodifiableMap(keyOrders),
                        Property.FIRST_DECLARED_ID + ids.size()));
    }

    /** The catalog of a schema that a graph has accepted. */
    public static Catalog restore(String source, Identities identities) {
        return new CatalogBuilder(new Source(source), path -> storedId(identities, path), identities.keyOrders())
                .build();
    }

    private static int storedId(Identities identities, String path) {
        Integer id = identities.ids().get(path);
        if (id == null) {
            throw new GraphException(ErrorCode.CORRUPT, "the stored schema has no identity for " + path);
        }
        return id;
    }
}
