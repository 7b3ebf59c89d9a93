package omnigraph.dataplane;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Gives the operations of the OpenAPI document what follows from the rest of them: a unique id, and their errors. */
final class OpenApiOperations {
    /** An operation lists under this key the statuses that nothing else about it implies. */
    private static final String MORE_ERRORS = "errors";

    private OpenApiOperations() {}

    static void complete(JsonObject paths) {
        for (String path : paths.fieldNames()) {
            JsonObject item = paths.getJsonObject(path);
            for (String method : item.fieldNames()) {
                if (!method.equals("parameters")) {
                    name(item.getJsonObject(method), method, path);
                    addErrors(item.getJsonObject(method), path);
                }
            }
        }
    }

    /** A HEAD and a conditional write repeat another operation. */
    private static void name(JsonObject operation, String method, String path) {
        String suffix = method.equals("head") ? "Head" : path.endsWith(Contract.CONDITIONAL) ? "IfGraphCommit" : "";
        if (operation.containsKey("operationId")) {
            operation.put("operationId", operation.getString("operationId") + suffix);
        }
    }

    private static void addErrors(JsonObject operation, String path) {
        Set<Integer> statuses = new TreeSet<>();
        if (!JsonArray.of().equals(operation.getJsonArray("security"))) {
            statuses.addAll(List.of(400, 401, 403, 412, 429, 500, 503));
        }
        if (path.contains("{")) {
            statuses.add(404);
        }
        if (operation.containsKey("requestBody")) {
            statuses.addAll(List.of(408, 413, 415));
        }
        if (isWrite(operation)) {
            statuses.addAll(List.of(409, 507));
        }
        if (operation.getMap().remove(MORE_ERRORS) instanceof List<?> more) {
            more.forEach(status -> statuses.add((Integer) status));
        }

        Map<String, Object> responses =
                new TreeMap<>(operation.getJsonObject("responses").getMap());
        statuses.forEach(status ->
                responses.putIfAbsent(status.toString(), OpenApiDocument.reference("responses", "Error" + status)));
        responses.put("default", OpenApiDocument.reference("responses", "Error"));
        operation.put("responses", responses);
    }

    private static boolean isWrite(JsonObject operation) {
        return operation
                .getJsonArray("parameters", JsonArray.of())
                .getList()
                .contains(OpenApiDocument.reference("parameters", "key"));
    }
}
