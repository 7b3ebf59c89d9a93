package omnigraph.graph.reference;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a {@code .pg} file without interfaces says about its tables. */
record Schema(List<Table> tables) {

    /**
     * A node type, or an edge type if it has endpoints.
     *
     * @param key the properties of the key, and {@code @src} and {@code @dst}; empty without one
     * @param maxPerSource the upper bound of {@code @card}
     */
    record Table(
            String name,
            String from,
            String to,
            Map<String, Type> properties,
            List<String> key,
            List<List<String>> uniques,
            int maxPerSource) {

        boolean isEdge() {
            return from != null;
        }

        boolean joins(String one, String other) {
            return (from.equals(one) && to.equals(other)) || (from.equals(other) && to.equals(one));
        }

        String label() {
            return Character.toLowerCase(name.charAt(0)) + name.substring(1);
        }
    }

    static Schema parse(String source) {
        Tokens tokens = new Tokens(source);
        List<Table> tables = new ArrayList<>();
        while (!tokens.atEnd()) {
            tables.add(parseTable(tokens));
        }
        return new Schema(tables);
    }

    private static Table parseTable(Tokens tokens) {
        boolean edge = tokens.next().equals("edge");
        String name = tokens.next();
        String from = edge && tokens.accept(":") ? tokens.next() : null;
        String to = edge && tokens.accept("->") ? tokens.next() : null;
        List<String> card = tokens.accept("@card", "(") ? tokens.until(")", tokens::next) : List.of();
        int maxPerSource = card.size() == 3 ? Integer.parseInt(card.getLast()) : Integer.MAX_VALUE;
        tokens.skipAnnotations();

        Table table =
                new Table(name, from, to, new LinkedHashMap<>(), new ArrayList<>(), new ArrayList<>(), maxPerSource);
        if (tokens.accept("{")) {
            parseBody(tokens, table);
        }
        return table;
    }

    private static void parseBody(Tokens tokens, Table table) {
        String property = "";
        while (!tokens.accept("}")) {
            String word = tokens.next();
            if (tokens.accept(":")) {
                property = word;
                table.properties().put(property, Type.parse(tokens));
                continue;
            }
            List<String> fields = tokens.accept("(") ? tokens.until(")", tokens::next) : List.of(property);
            if (word.equals("@key")) {
                table.key().addAll(fields);
            } else if (word.equals("@unique")) {
                table.uniques().add(fields);
            }
        }
    }

    Table table(String name) {
        return tables.stream()
                .filter(table -> table.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow();
    }

    List<Table> nodes() {
        return tables.stream().filter(table -> !table.isEdge()).toList();
    }

    List<Table> edges() {
        return tables.stream().filter(Table::isEdge).toList();
    }
}
