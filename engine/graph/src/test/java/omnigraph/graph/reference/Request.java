package omnigraph.graph.reference;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.stream.Collectors;
import omnigraph.graph.reference.Schema.Table;
import omnigraph.graph.reference.Syntax.Query;
import omnigraph.graph.reference.Syntax.Read;

/** One query of a {@code .gq} file, and its arguments. */
record Request(String source, Query query, JsonNode arguments) {

    /** The arguments pass through text, as a client's would. */
    static Request of(String source, Object arguments) {
        String json = Json.MAPPER.valueToTree(arguments).toString();
        return new Request(source, Parser.parse(source).getFirst(), Json.tree(json));
    }

    /** Reads all that can be read of a table, but for the ids of edges, which the engine may have made up. */
    static Request everythingIn(Table table) {
        String match = table.isEdge() ? "$a $x:%s $b".formatted(table.label()) : "$x: " + table.name();
        String items = table.properties().entrySet().stream()
                .filter(property -> property.getValue().scalar() != Type.Scalar.Blob)
                .map(property -> ", $x." + property.getKey())
                .collect(Collectors.joining("", table.isEdge() ? "$a.@id, $b.@id" : "$x.@id", ""));
        return of("query everything() { match { %s } return { %s } }".formatted(match, items), Map.of());
    }

    Answer answerFrom(Dataset data) {
        return Answer.of((Read) query, arguments, data);
    }

    @Override
    public String toString() {
        return (source.startsWith("query " + query.name()) ? source : query.name()) + "\nwith " + arguments;
    }
}
