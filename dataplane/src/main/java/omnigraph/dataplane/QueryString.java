package omnigraph.dataplane;

import com.google.common.collect.Maps;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.error.GraphException;

/** Reads the parameters after a path's question mark. */
final class QueryString {
    private QueryString() {}

    /** A name that is not among {@code known}, or that repeats, is refused. */
    static Map<String, String> values(HttpServerRequest request, String... known) {
        return request.query() == null ? Map.of() : firstOfEach(lists(request, List.of(known), List.of()));
    }

    /** The same, where some of the known names may repeat. */
    static Map<String, List<String>> lists(HttpServerRequest request, List<String> known, List<String> repeatable) {
        String query = request.query();
        if (query == null) {
            return Map.of();
        }
        Map<String, List<String>> given;
        try {
            given = QueryStringDecoder.builder()
                    .hasPath(false)
                    .semicolonIsNormalChar(true)
                    .build(query)
                    .parameters();
        } catch (IllegalArgumentException e) {
            throw GraphException.invalidInput("the query string is malformed: " + e.getMessage());
        }
        given.forEach((name, values) -> {
            if (!known.contains(name)) {
                String takes = known.isEmpty() ? "none" : String.join(", ", known);
                throw GraphException.invalidInput("unknown query parameter '" + name + "'; this route takes " + takes);
            }
            if (values.size() > 1 && !repeatable.contains(name)) {
                throw GraphException.invalidInput("the query parameter '" + name + "' appears twice");
            }
        });
        return given;
    }

    static boolean flag(Map<String, String> parameters, String name) {
        return switch (parameters.getOrDefault(name, "false")) {
            case "true", "" -> true;
            case "false" -> false;
            default -> throw GraphException.invalidInput("the query parameter '" + name + "' is true or false");
        };
    }

    static String required(Map<String, String> given, String name) {
        String value = given.get(name);
        if (value == null) {
            throw GraphException.invalidInput("this route needs the query parameter '" + name + "'");
        }
        return value;
    }

    static Map<String, String> firstOfEach(Map<String, List<String>> lists) {
        return Maps.transformValues(lists, List::getFirst);
    }
}
