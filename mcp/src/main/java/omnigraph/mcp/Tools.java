package omnigraph.mcp;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.async.wire.Fields;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import org.jspecify.annotations.Nullable;

/** The catalog: which tools a scope is offered, and what a call of each comes to. */
final class Tools {
    private static final Argument GRAPH = Argument.text("graph", "The graph's id, as `graphs` lists it.");
    private static final Argument ARGUMENTS = Argument.of(Argument.Kind.OBJECT, "arguments", "");

    private static final Tool HEALTH =
            Tool.of("health", Tool.Effect.READS, "Check that OmniGraph answers, and get its version.");
    private static final Tool GRAPHS = Tool.of(
            "graphs", Tool.Effect.READS, "List the graphs that you may use. Other tools take a `graph_id` as `graph`.");

    private final Map<String, Entry> onGraphs = new LinkedHashMap<>();

    /** {@code naming} is the tool with the argument {@code graph}. */
    private record Entry(Tool.OnGraph plain, Tool naming) {}

    Tools() {
        Stream.of(DataTools.ALL, BranchTools.ALL, HistoryTools.ALL, BlobTools.ALL)
                .flatMap(List::stream)
                .forEach(each -> onGraphs.put(each.tool().name(), new Entry(each, namingAGraph(each.tool()))));
    }

    Wire list(Scope scope) {
        List<Tool> offered = new ArrayList<>(scope.graph() == null ? List.of(HEALTH, GRAPHS) : List.of(HEALTH));
        onGraphs.values().forEach(entry -> offered.add(scope.graph() == null ? entry.naming : entry.plain.tool()));
        offered.removeIf(tool -> tool.writes() && scope.readOnly());
        return json -> {
            json.writeArrayFieldStart("tools");
            for (Tool tool : offered) {
                Wire.write(json, tool);
            }
            json.writeEndArray();
        };
    }

    Step call(Object id, String name, @Nullable Object arguments, Scope scope) {
        Entry entry = onGraphs.get(name);
        boolean isDiscovery = name.equals(GRAPHS.name()) && scope.graph() == null;
        if (entry == null && !isDiscovery && !name.equals(HEALTH.name())) {
            return new Step.Answer(
                    "unknown", Rpc.error(id, Rpc.INVALID_PARAMS, "there is no tool " + Values.describe(name)));
        }

        var reply = new Reply.OfTool(id, name);
        try {
            Map<?, ?> given = arguments == null ? Map.of() : (Map<?, ?>) ARGUMENTS.accept(arguments);
            if (entry != null) {
                return onGraph(entry, given, scope, reply);
            }
            (isDiscovery ? GRAPHS : HEALTH).check(given);
            return isDiscovery ? new Step.Discovery(reply) : new Step.Health(reply);
        } catch (GraphException wrong) {
            return new Step.Refusal(reply, wrong);
        }
    }

    private static Step onGraph(Entry entry, Map<?, ?> given, Scope scope, Reply reply) {
        Tool tool = entry.plain.tool();
        if (tool.writes() && scope.readOnly()) {
            throw new GraphException(
                    ErrorCode.FORBIDDEN,
                    "%s writes, and this connection was set up only to read; `omnigraph mcp` needs --write"
                            .formatted(tool.name()));
        }
        String only = scope.graph();
        Fields arguments = (only == null || given.containsKey(GRAPH.name()) ? entry.naming : tool).check(given);
        String named = arguments.text(GRAPH.name());
        if (only != null && named != null && !named.equals(only)) {
            throw GraphException.invalidInput("this connection is to the graph '%s' alone".formatted(only));
        }
        return new Step.Call(
                reply,
                only == null ? arguments.requiredText(GRAPH.name()) : only,
                tool.writes(),
                entry.plain.prepare().apply(arguments));
    }

    private static Tool namingAGraph(Tool tool) {
        return tool.taking(Stream.concat(Stream.of(GRAPH.required()), tool.arguments().stream())
                .toList());
    }
}
