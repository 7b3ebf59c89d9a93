package omnigraph.async.maintain;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Locale;
import omnigraph.async.wire.Wire;
import omnigraph.graph.reclaim.CleanupOptions;
import omnigraph.graph.reclaim.CleanupResult;

public record CleanupReport(CleanupOptions options, CleanupResult result) implements Wire {
    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("outcome", result.outcome().name().toLowerCase(Locale.ROOT));
        json.writeNumberField("keep", options.keep());
        json.writeNumberField("older_than_seconds", options.olderThan().toSeconds());
        json.writeNumberField("commits_removed", result.commitsRemoved());
        json.writeNumberField("commits_kept", result.commitsKept());
        json.writeNumberField("bytes_freed", result.bytesFreed());
        json.writeObjectFieldStart("bytes_freed_by_kind");
        for (var kind : result.freed().entrySet()) {
            json.writeNumberField(kind.getKey().name().toLowerCase(Locale.ROOT), kind.getValue());
        }
        json.writeEndObject();
    }
}
