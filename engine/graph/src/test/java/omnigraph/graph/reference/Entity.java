package omnigraph.graph.reference;

import java.util.Map;
import omnigraph.graph.reference.Schema.Table;

/** A node or an edge. {@code values} holds its properties and, for an edge, {@code @src} and {@code @dst}. */
record Entity(Table table, String id, Map<String, Object> values) {

    Object get(String field) {
        return switch (field) {
            case "@id" -> id;
            case "@type" -> table.name();
            case "from" -> values.get("@src");
            case "to" -> values.get("@dst");
            default -> values.get(field);
        };
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Entity that && table.name().equals(that.table.name()) && id.equals(that.id);
    }

    @Override
    public int hashCode() {
        return id.hashCode();
    }
}
