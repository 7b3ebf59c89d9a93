package omnigraph.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.UrlEscapers;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.type.Values;
import org.jspecify.annotations.Nullable;

/** What a client can read by URI. */
final class Resources {
    private static final String JSON = "application/json", MARKDOWN = "text/markdown";
    private static final String GRAPHS = "omnigraph://graphs", GUIDES = "omnigraph://best-practices/";
    private static final Pattern OF_A_GRAPH = Pattern.compile(GRAPHS + "/([^/]+)/([a-z]+)");

    private record Resource(String uri, String name, String description, String mediaType) {}

    /** One that every graph has. */
    private record Part(String name, String description, String mediaType, Work work) {
        Resource of(String graph) {
            return new Resource(GRAPHS + "/" + graph + "/" + name, name, description, mediaType);
        }
    }

    private static final List<Part> PARTS = List.of(
            new Part(
                    "schema",
                    "The node and edge types of a graph.",
                    "text/plain",
                    visit -> visit.operations()
                            .schema(visit.actor(), null)
                            .map(schema -> Body.of(schema.source().getBytes(UTF_8)))),
            new Part("branches", "The branches of a graph.", JSON, BranchTools.list(false, 0)));

    private Resources() {}

    static Wire list(Scope scope) {
        List<Resource> all = new ArrayList<>();
        String graph = scope.graph();
        if (graph == null) {
            all.add(new Resource(GRAPHS, "graphs", "The graphs that you may use.", JSON));
        } else {
            PARTS.forEach(
                    part -> all.add(part.of(UrlEscapers.urlPathSegmentEscaper().escape(graph))));
        }
        for (Guide page : Guide.values()) {
            all.add(new Resource(GUIDES + page.topic(), "best-practices/" + page.topic(), page.summary(), MARKDOWN));
        }
        return describe("resources", "uri", all);
    }

    static Wire templates(Scope scope) {
        return describe(
                "resourceTemplates",
                "uriTemplate",
                scope.graph() == null
                        ? PARTS.stream().map(part -> part.of("{graph}")).toList()
                        : List.of());
    }

    static Step read(Object id, String uri, Scope scope) {
        if (uri.equals(GRAPHS) && scope.graph() == null) {
            return new Step.Discovery(new Reply.OfResource(id, uri, JSON));
        }
        for (Guide page : Guide.values()) {
            if (uri.equals(GUIDES + page.topic())) {
                var reply = new Reply.OfResource(id, uri, MARKDOWN);
                return new Step.Answer(reply.name(), reply.success(page::bytes));
            }
        }
        Matcher named = OF_A_GRAPH.matcher(uri);
        String graph = named.matches() ? decode(named.group(1)) : null;
        for (Part part : PARTS) {
            if (graph != null
                    && part.name.equals(named.group(2))
                    && (scope.graph() == null || graph.equals(scope.graph()))) {
                return new Step.Call(new Reply.OfResource(id, uri, part.mediaType), graph, false, part.work);
            }
        }
        return new Step.Answer(
                "unknown", Rpc.error(id, Rpc.RESOURCE_NOT_FOUND, "there is no resource " + Values.describe(uri)));
    }

    private static @Nullable String decode(String segment) {
        try {
            return new URI("/" + segment).getPath().substring(1);
        } catch (URISyntaxException _) {
            return null;
        }
    }

    private static Wire describe(String key, String uriKey, List<Resource> resources) {
        return json -> {
            json.writeArrayFieldStart(key);
            for (Resource resource : resources) {
                Wire.write(json, _ -> {
                    json.writeStringField(uriKey, resource.uri);
                    json.writeStringField("name", resource.name);
                    json.writeStringField("description", resource.description);
                    json.writeStringField("mimeType", resource.mediaType);
                });
            }
            json.writeEndArray();
        };
    }
}
