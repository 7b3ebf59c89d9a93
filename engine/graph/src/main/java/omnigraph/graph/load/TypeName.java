package omnigraph.graph.load;

import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.error.Suggestions;
import omnigraph.compiler.type.Values;
import org.jspecify.annotations.Nullable;

/** Names a type. The kind is needed only if a node type and an edge type share the name. */
public record TypeName(String name, LoadFormat.@Nullable Kind kind) {
    /** A name, after {@code node:} or {@code edge:} if the caller likes. */
    public static TypeName parse(String text) {
        LoadFormat.Kind kind = text.startsWith("node:")
                ? LoadFormat.Kind.NODE
                : text.startsWith("edge:") ? LoadFormat.Kind.EDGE : null;
        return new TypeName(kind == null ? text : text.substring(text.indexOf(':') + 1), kind);
    }

    /** The shortest text that {@link #parse} takes for this type. */
    public static String spell(EntityType type, Catalog catalog) {
        boolean isShared = catalog.types().stream()
                        .filter(other -> other.name().equals(type.name()))
                        .count()
                > 1;
        return isShared ? type.kind() + ":" + type.name() : type.name();
    }

    public EntityType in(Catalog catalog) {
        EntityType node = kind == LoadFormat.Kind.EDGE ? null : catalog.node(name);
        EntityType edge = kind == LoadFormat.Kind.NODE ? null : catalog.edge(name);
        if (node != null && edge != null && edge.name().equals(node.name())) {
            throw GraphException.invalidInput("%s is both a node type and an edge type; say which kind, as in node:%s"
                    .formatted(Values.describe(name), node.name()));
        }
        EntityType type = node == null ? edge : node;
        if (type == null) {
            String wanted = kind == null ? "" : kind == LoadFormat.Kind.NODE ? "node " : "edge ";
            String closest =
                    Suggestions.didYouMean(name, catalog.types().stream().map(EntityType::name));
            throw GraphException.invalidInput("there is no %stype %s%s"
                    .formatted(wanted, Values.describe(name), closest == null ? "" : "; " + closest));
        }
        return type;
    }
}
