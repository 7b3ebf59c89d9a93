package omnigraph.compiler.catalog;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.catalog.EntityType.NodeType;
import org.jspecify.annotations.Nullable;

/** The types of one schema. Catalogs are compared by identity, which makes one a cheap cache key. */
public final class Catalog {
    private final String source;
    private final List<NodeType> nodes;
    private final List<EdgeType> edges;
    private final List<EntityType> types;
    private final Map<String, NodeType> nodesByName = new HashMap<>();
    private final Map<String, EdgeType> edgesByLowerName = new HashMap<>();

    public Catalog(String source, List<NodeType> nodes, List<EdgeType> edges) {
        this.source = source;
        this.nodes = List.copyOf(nodes);
        this.edges = List.copyOf(edges);
        this.types = Stream.<EntityType>concat(nodes.stream(), edges.stream()).toList();
        nodes.forEach(node -> nodesByName.put(node.name(), node));
        edges.forEach(edge -> edgesByLowerName.put(edge.name().toLowerCase(Locale.ROOT), edge));
    }

    /** The {@code .pg} text, as it was written. */
    public String source() {
        return source;
    }

    public List<NodeType> nodes() {
        return nodes;
    }

    public List<EdgeType> edges() {
        return edges;
    }

    /** Node types, then edge types. */
    public List<EntityType> types() {
        return types;
    }

    public @Nullable NodeType node(String name) {
        return nodesByName.get(name);
    }

    /** Edge names are looked up ignoring case. */
    public @Nullable EdgeType edge(String name) {
        return edgesByLowerName.get(name.toLowerCase(Locale.ROOT));
    }
}
