package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;

/** A graph's schema, as it was written. */
public record Schema(String source) implements Wire {
    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("schema_source", source);
    }
}
