package omnigraph.async.changes;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import omnigraph.async.wire.Wire;
import org.jspecify.annotations.Nullable;

/**
 * How the events of a live feed are told apart. Each has one JSON object, which escapes every line end. Names and ids are
 * ours, so no user's text can end an event or begin one.
 */
public enum Framing {
    /** Server-Sent Events. Whatever ends the feed is told in a last event. */
    EVENTS,

    /** A JSON line for each event, with its name and id as keys. Whatever ends the feed fails the stream. */
    LINES;

    /** Leaves the event's object open. */
    void begin(JsonGenerator json, String name, @Nullable String id) throws IOException {
        if (this == EVENTS) {
            json.writeRaw("event: " + name + (id == null ? "" : "\nid: " + id) + "\ndata: ");
            json.writeStartObject();
        } else {
            json.writeStartObject();
            json.writeStringField("event", name);
            Wire.writeOptional(json, "id", id);
        }
    }

    void end(JsonGenerator json) throws IOException {
        json.writeEndObject();
        json.writeRaw(this == EVENTS ? "\n\n" : "\n");
    }

    void heartbeat(JsonGenerator json) throws IOException {
        if (this == EVENTS) {
            json.writeRaw(": heartbeat\n\n");
        }
    }
}
