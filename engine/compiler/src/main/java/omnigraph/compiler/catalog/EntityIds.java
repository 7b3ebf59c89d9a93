package omnigraph.compiler.catalog;

import java.util.List;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Floats;
import omnigraph.compiler.type.JsonStrings;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.compiler.type.Values;
import org.jspecify.annotations.Nullable;

/** The ids of keyed types: the text of the key's one value, or a JSON array of the texts of several. */
public final class EntityIds {
    private EntityIds() {}

    /** {@code row} holds stored values in the order of the type's columns. Its own id is not read. */
    public static String derive(EntityType type, @Nullable Object[] row) {
        List<Property> key = type.constraints().key();
        if (key.size() == 1) {
            return text(type, row, key.getFirst());
        }
        var id = new StringBuilder(64);
        for (Property member : key) {
            JsonStrings.appendQuoted(id.append(id.isEmpty() ? '[' : ','), text(type, row, member));
        }
        return id.append(']').toString();
    }

    /** Whether {@code id} is the derived id, or differs from it only in how it spells dates and floats. */
    public static boolean isSpellingOf(EntityType type, @Nullable Object[] row, String id) {
        return derive(type, row).equals(canonical(type, id));
    }

    /** The id with its dates and floats spelled as {@link #derive} spells them. Any other text stays as it is. */
    public static String canonical(EntityType type, String id) {
        List<Property> key = type.constraints().key();
        if (!hasSpellings(key)) {
            return id;
        }
        if (key.size() == 1) {
            return respell(id, key.getFirst().type());
        }
        var respelled = new StringBuilder();
        int at = 0;
        for (Property member : key) {
            int start = id.indexOf('"', at) + 1;
            int end = start == 0 ? -1 : closingQuote(id, start);
            if (end < 0) {
                return id;
            }
            // No spelling of a date or a float has an escape, so none needs decoding.
            respelled
                    .append(id, at, start)
                    .append(respell(id.substring(start, end), member.type()))
                    .append('"');
            at = end + 1;
        }
        return respelled.append(id, at, id.length()).toString();
    }

    private static boolean hasSpellings(List<Property> key) {
        for (Property member : key) {
            if (member.type() instanceof Scalar type
                    && (type.isFloat() || type == Scalar.DATE || type == Scalar.DATE_TIME)) {
                return true;
            }
        }
        return false;
    }

    private static int closingQuote(String text, int from) {
        for (int at = from; at < text.length(); at += text.charAt(at) == '\\' ? 2 : 1) {
            if (text.charAt(at) == '"') {
                return at;
            }
        }
        return -1;
    }

    private static String respell(String text, ValueType type) {
        try {
            if (type instanceof Scalar scalar && scalar.isFloat()) {
                return Floats.plain(scalar == Scalar.F32 ? Float.parseFloat(text) : Double.parseDouble(text), scalar);
            }
            boolean temporal = type == Scalar.DATE || type == Scalar.DATE_TIME;
            return temporal && text.lastIndexOf('-') > 0
                    ? Values.fromJson(text, type).toString()
                    : text;
        } catch (GraphException | NumberFormatException _) {
            return text;
        }
    }

    private static String text(EntityType type, @Nullable Object[] row, Property member) {
        Object value = row[type.position(member)];
        if (value == null) {
            throw ValueRules.missing(type, member);
        }
        if (value instanceof Double real) {
            return Floats.plain(real, (Scalar) member.type());
        }
        return member.type() == Scalar.U64 ? Long.toUnsignedString((Long) value) : value.toString();
    }
}
