package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import io.vertx.json.schema.Draft;
import io.vertx.json.schema.JsonSchema;
import io.vertx.json.schema.JsonSchemaOptions;
import io.vertx.json.schema.OutputFormat;
import io.vertx.json.schema.Validator;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import omnigraph.dataplane.Client.Reply;

/** Holds requests and their replies against an OpenAPI document. */
final class OpenApiChecker {
    final JsonObject document;
    final Set<String> succeeded = new TreeSet<>();
    private final Map<String, Validator> validators = new HashMap<>();

    OpenApiChecker(String text) {
        // A schema is validated alone, with the shared ones as its $defs.
        document = new JsonObject(text.replace("#/components/schemas/", "#/$defs/"));
    }

    Set<String> operations() {
        Set<String> all = new TreeSet<>();
        for (String path : paths().fieldNames()) {
            paths().getJsonObject(path).fieldNames().stream()
                    .filter(key -> !key.equals("parameters"))
                    .forEach(method -> all.add(method.toUpperCase(Locale.ROOT) + " " + path));
        }
        return all;
    }

    void check(String method, String target, String body, String[] headers, Reply reply) {
        String[] parts = target.split("\\?", 2);
        String path = paths().fieldNames().stream()
                .filter(template -> parts[0].matches(template.replaceAll("\\{\\w+}", "[^/]+")))
                .min(Comparator.comparingLong(
                        template -> template.chars().filter(c -> c == '{').count()))
                .orElseThrow();
        JsonObject item = paths().getJsonObject(path), operation = item.getJsonObject(method.toLowerCase(Locale.ROOT));
        if (reply.status() < 300) {
            succeeded.add(method + " " + path);
            Stream<String> query = parts.length < 2 ? Stream.of() : Stream.of(parts[1].split("&"));
            assertThat(Stream.concat(query, Stream.of(headers)).map(given -> given.split("[=:]", 2)[0]))
                    .as(target)
                    .isSubsetOf(Stream.concat(parameters(item, operation), Stream.of("signature"))
                            .toList());
            JsonObject content =
                    operation.getJsonObject("requestBody", JsonObject.of()).getJsonObject("content");
            if (!body.isEmpty() && content.containsKey("application/json")) {
                validate(content.getJsonObject("application/json").getJsonObject("schema"), body);
            }
        }
        JsonObject responses = operation.getJsonObject("responses");
        JsonObject response = responses.getJsonObject("" + reply.status());
        assertThat(response).as("%s of %s", reply.status(), target).isNotNull();
        checkReply(resolve(response), reply, method.equals("HEAD"));
    }

    void validate(JsonObject schema, String json) {
        var result =
                validators.computeIfAbsent(schema.encode(), this::validator).validate(new JsonObject(json));
        assertThat(result.getValid())
                .as("%s against %s: %s", json, schema, result.getErrors())
                .isTrue();
    }

    private void checkReply(JsonObject response, Reply reply, boolean isHead) {
        JsonObject headers = response.getJsonObject("headers", JsonObject.of());
        headers.fieldNames().stream()
                .filter(name -> headers.getJsonObject(name).getBoolean("required", false))
                .forEach(name -> assertThat(reply.headers()).containsKey(name));
        JsonObject content = response.getJsonObject("content");
        String type = reply.headers().get("Content-Type");
        if (content == null) {
            assertThat(reply.body()).isEmpty();
        } else if (!content.containsKey("*/*")) {
            assertThat(content.fieldNames()).contains(type);
            if (!isHead && "application/json".equals(type)) {
                validate(content.getJsonObject(type).getJsonObject("schema"), reply.body());
            }
        }
    }

    private Stream<String> parameters(JsonObject... holders) {
        return Stream.of(holders)
                .filter(holder -> holder.containsKey("parameters"))
                .flatMap(holder -> holder.getJsonArray("parameters").stream())
                .map(parameter -> resolve((JsonObject) parameter).getString("name"));
    }

    private Validator validator(String schema) {
        JsonObject shared = document.getJsonObject("components").getJsonObject("schemas");
        return Validator.create(
                JsonSchema.of(new JsonObject(schema).put("$defs", shared.copy())),
                new JsonSchemaOptions()
                        .setDraft(Draft.DRAFT202012)
                        .setBaseUri("app://openapi")
                        .setOutputFormat(OutputFormat.Basic));
    }

    private JsonObject resolve(JsonObject value) {
        if (!value.containsKey("$ref")) {
            return value;
        }
        String[] steps = value.getString("$ref").split("/", -1);
        return document.getJsonObject(steps[1]).getJsonObject(steps[2]).getJsonObject(steps[3]);
    }

    private JsonObject paths() {
        return document.getJsonObject("paths");
    }
}
