package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import omnigraph.graph.schema.DataLoss;

/** Asks to plan or to make a change of a branch's schema. */
public record SchemaRequest(String source, String branch, boolean allowDataLoss) implements Wire {
    private static final List<String> KEYS = List.of("schema_source", "branch", "allow_data_loss");

    public static SchemaRequest parse(byte[] json) {
        Fields body = Fields.parse(json, KEYS);
        return new SchemaRequest(
                body.requiredText("schema_source"), Branches.orMain(body.text("branch")), body.flag("allow_data_loss"));
    }

    public DataLoss dataLoss() {
        return allowDataLoss ? DataLoss.ALLOWED : DataLoss.REFUSED;
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("schema_source", source);
        json.writeStringField("branch", branch);
        json.writeBooleanField("allow_data_loss", allowDataLoss);
    }
}
