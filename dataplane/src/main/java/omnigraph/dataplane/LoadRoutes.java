package omnigraph.dataplane;

import static io.vertx.core.http.HttpMethod.POST;

import io.smallrye.mutiny.Uni;
import java.util.Map;
import omnigraph.admission.Limit;
import omnigraph.async.LoadData;
import omnigraph.async.Operations;
import omnigraph.async.Sender;
import omnigraph.async.wire.ArrowLoad;
import omnigraph.async.wire.CsvOptions;
import omnigraph.async.wire.InlineLoad;
import omnigraph.async.wire.Load;
import omnigraph.async.wire.LoadRequest;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.load.LoadFormat;

/** The routes at {@code /graphs/<id>/load}. */
record LoadRoutes(Operations operations, MediaType json) {
    static Routes addTo(Routes routes, Operations operations, MediaType json) {
        var loads = new LoadRoutes(operations, json);
        return routes.add(POST, "/load", loads::inline)
                .add(POST, "/load/ndjson", loads::jsonLines)
                .add(POST, "/load/ndjson" + Contract.CONDITIONAL, loads::jsonLines)
                .add(POST, "/load/csv", loads::csv)
                .add(POST, "/load/csv" + Contract.CONDITIONAL, loads::csv)
                .add(POST, "/load/arrow", loads::arrow)
                .add(POST, "/load/arrow" + Contract.CONDITIONAL, loads::arrow);
    }

    private void inline(Exchange exchange) {
        exchange.readJson(
                json,
                Limit.LOAD_BODY_MAX_BYTES,
                body -> exchange.acknowledge(load(exchange.sender(), InlineLoad.parse(body)), exchange::jsonWithUri));
    }

    private Uni<Load> load(Sender sender, InlineLoad load) {
        return operations.load(sender, load.request(), load.open());
    }

    private void jsonLines(Exchange exchange) {
        streamed(exchange, exchange.parameters("branch", "from", "mode"), MediaType.NDJSON, LoadFormat.JSONL);
    }

    private void csv(Exchange exchange) {
        var given = exchange.parameters("branch", "from", "mode", "type", "delimiter", "columns", "header");
        Boolean header = given.containsKey("header") ? QueryString.flag(given, "header") : null;
        var options = new CsvOptions(type(given, "CSV"), given.get("delimiter"), given.get("columns"), header);
        streamed(exchange, given, MediaType.CSV, options.format());
    }

    private void arrow(Exchange exchange) {
        var given = exchange.parameters("branch", "from", "mode", "type", "rows");
        streamed(exchange, given, MediaType.ARROW, ArrowLoad.format(type(given, "Arrow data"), given.get("rows")));
    }

    private static String type(Map<String, String> given, String format) {
        String type = given.get("type");
        if (type == null) {
            throw GraphException.invalidInput(format
                    + " does not say what its rows are; name their node or edge type with the query parameter 'type'");
        }
        return type;
    }

    private void streamed(Exchange exchange, Map<String, String> given, MediaType type, LoadFormat format) {
        var request = LoadRequest.of(given.get("branch"), given.get("from"), given.get("mode"), format);
        type.check(exchange.request().headers());
        Sender sender = exchange.sender();
        var data = new LoadData.Remote(exchange.body().stream(), exchange.body().declaredLength());
        exchange.acknowledge(operations.load(sender, request, data), exchange::json);
    }
}
