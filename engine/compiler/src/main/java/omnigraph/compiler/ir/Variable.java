package omnigraph.compiler.ir;

import java.util.List;
import omnigraph.compiler.catalog.EntityType;

/**
 * A node or an edge bound by a pattern.
 *
 * @param id dense from 0 within one query; each {@code $_} has its own
 * @param types one node type, or the edge types of a traversal's alternatives
 */
public record Variable(int id, String name, List<EntityType> types) {
    @Override
    public boolean equals(Object other) {
        return other instanceof Variable that && id == that.id;
    }

    @Override
    public int hashCode() {
        return id;
    }

    @Override
    public String toString() {
        return "$" + name;
    }
}
