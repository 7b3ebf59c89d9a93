package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The receipt of a load, with the number of records of each type.
 *
 * @param skippedEmbeddings whether a loaded type has {@code @embed}, and no provider is configured
 */
public record Load(
        LoadRequest request,
        boolean branchCreated,
        SortedMap<String, Long> nodes,
        SortedMap<String, Long> edges,
        @Nullable String actor,
        @Nullable Commit commit,
        boolean skippedEmbeddings)
        implements Wire {

    public long totalEntities() {
        return Stream.concat(nodes.values().stream(), edges.values().stream())
                .mapToLong(Long::longValue)
                .sum();
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("branch", request.branch());
        json.writeStringField("base_branch", request.from());
        json.writeBooleanField("branch_created", branchCreated);
        json.writeStringField("mode", request.mode());
        writeCounts(json, "nodes", nodes);
        writeCounts(json, "edges", edges);
        json.writeNumberField("total_entities", totalEntities());
        Wire.writeOptional(json, "actor_id", actor);
        Wire.writeField(json, "commit", commit);
        json.writeStringField("embedding_generation", skippedEmbeddings ? "unsupported" : null);
    }

    private static void writeCounts(JsonGenerator json, String key, SortedMap<String, Long> counts) throws IOException {
        json.writeArrayFieldStart(key);
        for (var count : counts.entrySet()) {
            json.writeStartObject();
            json.writeStringField("name", count.getKey());
            json.writeNumberField("entities_loaded", count.getValue());
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
