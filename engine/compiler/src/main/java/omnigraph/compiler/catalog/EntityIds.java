package omnigraph.compiler.catalog;

import java.util.List;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Floats;
import omnigraph.compiler.type.JsonStrings;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.Temporals;
import omnigraph.compiler.type.ValueType;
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
        List<Property> key = type.constraints().key();
        if (key.size() == 1) {
            return spells(id, text(type, row, key.getFirst()), key.getFirst().type());
        }
        int at = 0;
        for (Property member : key) {
            String text = text(type, row, member);
            String opening = at == 0 ? "[" : ",";
            String exact = opening + JsonStrings.quote(text);
            if (id.startsWith(exact, at)) {
                at += exact.length();
                continue;
            }
            // No spelling of a date or a float needs an escape, so the next quote ends it.
            int end = id.startsWith(opening + '"', at) ? id.indexOf('"', at + 2) : -1;
            if (end < 0 || !respells(id.substring(at + 2, end), text, member.type())) {
                return false;
            }
            at = end + 1;
        }
        return id.substring(at).equals("]");
    }

    private static boolean spells(String given, String derived, ValueType type) {
        return given.equals(derived) || respells(given, derived, type);
    }

    private static boolean respells(String given, String derived, ValueType type) {
        try {
            if (type instanceof Scalar scalar && scalar.isFloat()) {
                double value = scalar == Scalar.F32 ? Float.parseFloat(given) : Double.parseDouble(given);
                return derived.equals(Floats.plain(value, scalar));
            }
            return (type == Scalar.DATE && Temporals.parseDate(given) == Long.parseLong(derived))
                    || (type == Scalar.DATE_TIME && Temporals.parseDateTime(given) == Long.parseLong(derived));
        } catch (GraphException | NumberFormatException _) {
            return false;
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
