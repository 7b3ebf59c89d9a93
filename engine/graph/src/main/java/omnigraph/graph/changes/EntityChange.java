package omnigraph.graph.changes;

import java.util.Locale;
import omnigraph.compiler.catalog.EntityType;
import org.jspecify.annotations.Nullable;

/** How one entity differs. The type is that of the later image, if there is one; its id outlasts a rename. */
public record EntityChange(
        EntityType type,
        String id,
        @Nullable Image before,
        @Nullable Image after) {
    public enum Op {
        INSERT,
        UPDATE,
        DELETE;

        private final String word = name().toLowerCase(Locale.ROOT);

        static Op of(boolean existed, boolean exists) {
            return !existed ? INSERT : exists ? UPDATE : DELETE;
        }

        public String word() {
            return word;
        }
    }

    public Op op() {
        return Op.of(before != null, after != null);
    }

    long bytes() {
        return (before == null ? 0 : before.bytes()) + (after == null ? 0 : after.bytes());
    }
}
