package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import omnigraph.compiler.error.Diagnostic;

/** A diagnostic as the HTTP contract spells it. */
record DiagnosticJson(Diagnostic diagnostic) implements Wire {

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("code", diagnostic.code());
        json.writeStringField("expected", diagnostic.message());
        json.writeObjectFieldStart("position");
        json.writeNumberField("line", diagnostic.position().line());
        json.writeNumberField("column", diagnostic.position().column());
        json.writeNumberField("byte", diagnostic.position().byteOffset());
        json.writeEndObject();
        Wire.writeOptional(json, "fix", diagnostic.fix());
    }
}
