package omnigraph.cli;

import static java.util.Objects.requireNonNullElse;
import static omnigraph.cli.ParityTest.take;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The parity script's operations as commands. {@code target} ends with the actor. */
record CommandDoor(HallFixture halls, List<String> target) implements ParityTest.Door {
    private static final Map<String, String> OPTIONS =
            Map.of("query", "-e", "target", "--into", "if_graph_commit", "--if-commit");

    @Override
    public JsonNode call(String operation, ObjectNode arguments) throws IOException {
        String actor = ParityTest.takeActor(arguments), data = requireNonNullElse(take(arguments, "data"), "");
        List<String> words = new ArrayList<>(
                switch (operation) {
                    case "query", "mutate" ->
                        arguments.has("name") ? List.of(operation, take(arguments, "name")) : List.of(operation);
                    case "load" -> List.of("load", "--data", "-");
                    case "schema" -> List.of("schema", "show");
                    case "diff" -> List.of("diff");
                    case "branches_list" -> List.of("branch", "list");
                    case "branches_create" -> List.of("branch", "create", take(arguments, "name"));
                    case "branches_delete" -> List.of("branch", "delete", take(arguments, "name"));
                    case "branches_merge" -> List.of("branch", "merge", take(arguments, "source"));
                    case "branches_diff" -> List.of("branch", "diff", take(arguments, "source"));
                    case "commits_get" -> List.of("commit", "show", take(arguments, "commit_id"));
                    case "blobs_clear" ->
                        List.of(
                                "blob",
                                "clear",
                                take(arguments, "entity"),
                                take(arguments, "type"),
                                take(arguments, "id"),
                                take(arguments, "property"));
                    default -> throw new AssertionError(operation);
                });
        for (String key : Lists.newArrayList(arguments.fieldNames())) {
            words.add(OPTIONS.getOrDefault(key, "--" + key.replace('_', '-')));
            if (!arguments.get(key).isBoolean()) {
                words.add(take(arguments, key));
            }
        }
        return halls.as(actor)
                .run(HallFixture.input(data), words, target.subList(0, target.size() - 1), actor, "--yes", "--json")
                .json();
    }
}
