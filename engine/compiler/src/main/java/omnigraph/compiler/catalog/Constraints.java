package omnigraph.compiler.catalog;

import com.google.re2j.Pattern;
import java.math.BigDecimal;
import java.util.List;
import omnigraph.compiler.type.JsonStrings;
import org.jspecify.annotations.Nullable;

/**
 * The rules of one type.
 *
 * @param key the columns from which an entity's id is derived, in the order in which they appear in it; empty for a
 *     type without a key
 */
public record Constraints(
        List<Property> key,
        List<List<Property>> uniques,
        List<List<Property>> indexes,
        List<Range> ranges,
        List<Check> checks) {

    public static final Constraints NONE = new Constraints(List.of(), List.of(), List.of(), List.of(), List.of());

    /** Both ends are inclusive. */
    public record Range(
            Property property,
            @Nullable BigDecimal min,
            @Nullable BigDecimal max) {
        @Override
        public String toString() {
            return "@range(%s, %s..%s)".formatted(property.name(), min == null ? "" : min, max == null ? "" : max);
        }
    }

    /** {@code pattern} is {@code source} in the dialect of RE2/J. It may match anywhere in the value. */
    public record Check(Property property, String source, Pattern pattern) {
        @Override
        public String toString() {
            return "@check(%s, %s)".formatted(property.name(), JsonStrings.quote(source));
        }
    }
}
