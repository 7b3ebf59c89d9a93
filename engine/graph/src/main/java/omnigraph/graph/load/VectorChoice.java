package omnigraph.graph.load;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.embed.EmbeddedProperty;

/** Which vectors of a file's records to work on: all that have {@code @embed}, or those of some types and records. */
public final class VectorChoice {
    private static final Pattern SELECTOR = Pattern.compile("([^:=]+):([^=]+)=(.*)", Pattern.DOTALL);

    private record Selector(String type, String property, String value) {}

    private final Catalog catalog;
    private final List<String> types;
    private final List<Selector> selectors = new ArrayList<>();
    private final Map<String, List<EmbeddedProperty>> byType = new HashMap<>();

    /** A record is chosen if it has one of the types or meets one of the selectors, each {@code TYPE:PROPERTY=VALUE}. */
    public VectorChoice(Catalog catalog, List<String> types, List<String> selectors) {
        this.catalog = catalog;
        this.types = types;
        if (catalog.types().stream().allMatch(type -> EmbeddedProperty.of(type).isEmpty())) {
            throw GraphException.invalidInput("the schema has no Vector property with @embed");
        }
        types.forEach(this::requireEmbedded);
        for (String selector : selectors) {
            Matcher parts = SELECTOR.matcher(selector);
            if (!parts.matches()) {
                throw GraphException.invalidInput(
                        "a selector is TYPE:PROPERTY=VALUE, not " + Values.describe(selector));
            }
            requireEmbedded(parts.group(1));
            requireProperty(node(parts.group(1)), parts.group(2));
            this.selectors.add(new Selector(parts.group(1), parts.group(2), parts.group(3)));
        }
    }

    /** Refuses a misspelled type or property, which would otherwise just go without its vector. */
    List<EmbeddedProperty> of(LooseRecord record) {
        String type = record.nodeType();
        List<EmbeddedProperty> embedded = type == null ? List.of() : embedded(type);
        if (type == null || embedded.isEmpty()) {
            return embedded;
        }
        record.properties()
                .forEach(property -> requireProperty(embedded.getFirst().type(), property));
        boolean chosen = (types.isEmpty() && selectors.isEmpty())
                || types.contains(type)
                || selectors.stream()
                        .anyMatch(one -> one.type.equals(type) && one.value.equals(record.spelled(one.property)));
        return chosen ? embedded : List.of();
    }

    private List<EmbeddedProperty> embedded(String type) {
        return byType.computeIfAbsent(type, _ -> EmbeddedProperty.of(node(type)));
    }

    private void requireEmbedded(String type) {
        if (embedded(type).isEmpty()) {
            throw GraphException.invalidInput(type + " has no Vector property with @embed");
        }
    }

    private EntityType node(String name) {
        EntityType type = catalog.node(name);
        if (type == null) {
            throw GraphException.invalidInput("there is no node type " + Values.describe(name));
        }
        return type;
    }

    private static void requireProperty(EntityType type, String name) {
        if (!name.equals("id") && type.column(name) == null) {
            throw GraphException.invalidInput("%s has no property %s".formatted(type.name(), Values.describe(name)));
        }
    }
}
