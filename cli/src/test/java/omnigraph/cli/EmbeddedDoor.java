package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static omnigraph.cli.Omnigraph.JSON;
import static omnigraph.cli.ParityTest.take;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import omnigraph.async.wire.Json;
import omnigraph.async.wire.LoadRequest;
import omnigraph.async.wire.MergeRequest;
import omnigraph.async.wire.Problem;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.MergeTerms;
import omnigraph.graph.Graph;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.branch.BranchInfo;
import omnigraph.graph.changes.DiffPage;
import omnigraph.graph.changes.PageRequest;
import omnigraph.graph.load.LoadResult;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.WriteOptions;

/** The parity script's operations on the library's own types, whose results are named as in the HTTP bodies. */
record EmbeddedDoor(Graph graph) implements ParityTest.Door {
    @Override
    public JsonNode call(String operation, ObjectNode arguments) throws IOException {
        try {
            return JSON.readTree(JSON.writeValueAsString(run(operation, arguments)));
        } catch (GraphException refusal) {
            return JSON.readTree(Problem.of(refusal).toJson());
        }
    }

    private Map<String, ?> run(String operation, ObjectNode arguments) {
        String branch = requireNonNullElse(take(arguments, arguments.has("target") ? "target" : "branch"), "main");
        var write = new WriteOptions(
                branch,
                ParityTest.takeActor(arguments),
                take(arguments, "idempotency_key"),
                take(arguments, "if_graph_commit"));
        return switch (operation) {
            case "query" ->
                Map.of(
                        "rows",
                        graph.snapshot(ReadTarget.branch(branch))
                                .query(request(arguments))
                                .toList());
            case "mutate" -> {
                MutationResult result = graph.mutate(write, request(arguments));
                yield Map.of("affected_nodes", result.affectedNodes(), "affected_edges", result.affectedEdges());
            }
            case "load" -> {
                LoadResult result = graph.load(
                        write, LoadRequest.modeOf(take(arguments, "mode")), HallFixture.input(take(arguments, "data")));
                yield Map.of("nodes", counts(result.nodes()), "edges", counts(result.edges()));
            }
            case "schema" ->
                Map.of(
                        "schema_source",
                        graph.snapshot(ReadTarget.branch(branch)).catalog().source());
            case "diff" ->
                changes(graph.changes().diff(take(arguments, "from"), take(arguments, "to"), PageRequest.FIRST));
            case "branches_diff" ->
                changes(graph.changes().branchDiff(take(arguments, "source"), branch, PageRequest.FIRST));
            case "branches_list" ->
                Map.of(
                        "branches",
                        graph.branches().list().stream().map(BranchInfo::name).toList());
            case "branches_create" ->
                Map.of(
                        "from",
                        graph.branches()
                                .create(write, take(arguments, "name"))
                                .await()
                                .branch());
            case "branches_delete" -> {
                String name = take(arguments, "name");
                graph.branches().delete(write.withBranch(name)).await();
                yield Map.of("name", name);
            }
            case "branches_merge" -> {
                var terms = new MergeTerms(null, take(arguments, "prefer"), arguments.has("dry_run"), false, false);
                var merge = MergeRequest.of(take(arguments, "source"), branch, terms);
                yield Map.of(
                        "outcome",
                        graph.branches()
                                .merge(write, merge.source(), merge.options())
                                .outcome()
                                .word());
            }
            case "commits_get" ->
                Map.of(
                        "graph_commit_id",
                        graph.commits().get(take(arguments, "commit_id")).id());
            case "blobs_clear" -> {
                var cell =
                        BlobSelector.node(take(arguments, "type"), take(arguments, "id"), take(arguments, "property"));
                var receipt = graph.clearBlob(
                        write, cell, arguments.has("if_match") ? BlobCondition.NOT_NULL : BlobCondition.ALWAYS);
                yield Map.of("commit", Map.of("actor_id", receipt.commit().actor()));
            }
            default -> throw new AssertionError(operation);
        };
    }

    /** A library has no stored queries, only their text. */
    private static QueryRequest request(ObjectNode arguments) {
        return new QueryRequest(
                requireNonNullElse(take(arguments, "query"), HallFixture.QUERIES),
                take(arguments, "name"),
                Json.parseObject(
                        requireNonNullElse(take(arguments, "params"), "{}").getBytes(UTF_8), "params"));
    }

    private static List<?> counts(Map<String, Long> byType) {
        return byType.entrySet().stream()
                .map(type -> Map.of("name", type.getKey(), "entities_loaded", type.getValue()))
                .toList();
    }

    private static Map<String, ?> changes(DiffPage page) {
        return Map.of(
                "changes",
                page.changes().stream()
                        .map(change -> Map.of("op", change.op().word(), "id", change.id()))
                        .toList());
    }
}
