package omnigraph.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import omnigraph.cli.http.Refusal;
import omnigraph.cli.output.Body;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;

/** Turns the Server-Sent Events of a live feed into its JSON lines. An event may hold Blobs, so its data streams. */
final class EventLines extends InputStream {
    private static final int FIELD_MAX_BYTES = 64 << 10;

    private final InputStream events;
    private final byte[] buffer = new byte[FIELD_MAX_BYTES];
    private int position, limit;

    /** What is left to give of the start of a line, which names its event. */
    private InputStream opening = nullInputStream();

    private boolean inData;

    EventLines(InputStream events) {
        this.events = events;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        read(one, 0, 1);
        return one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (!inData) {
            beginEvent();
        }
        if (opening.available() > 0) {
            return opening.read(bytes, offset, length);
        }
        int count = 0;
        while (inData && count < length && (count == 0 || position < limit)) {
            byte next = next();
            bytes[offset + count++] = next;
            inData = next != '\n';
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        events.close();
    }

    /** Reads up to the inside of the event's object. */
    private void beginEvent() throws IOException {
        Map<String, String> fields = new HashMap<>();
        for (String name = upTo(':'); !name.equals("data"); name = upTo(':')) {
            fields.put(name, upTo('\n'));
        }
        if ("end".equals(fields.get("event"))) {
            throw ending(Body.parse(upTo('\n').getBytes(UTF_8)));
        }
        upTo('{');
        byte[] named = new RequestJson()
                .put("event", fields.get("event"))
                .put("id", fields.get("id"))
                .toJson();
        named[named.length - 1] = ',';
        opening = new ByteArrayInputStream(named);
        inData = true;
    }

    private String upTo(char end) throws IOException {
        var text = new ByteArrayOutputStream();
        for (byte next = next(); next != end; next = next()) {
            if (text.size() == FIELD_MAX_BYTES) {
                throw new IOException("the answer is not a live feed");
            }
            text.write(next);
        }
        return text.toString(UTF_8).strip();
    }

    private byte next() throws IOException {
        while (position == limit) {
            position = 0;
            limit = events.read(buffer);
            if (limit < 0) {
                throw new GraphException(
                        ErrorCode.UNAUTHENTICATED, "the server ended the feed, as it does when the token expires");
            }
        }
        return buffer[position++];
    }

    private static RuntimeException ending(Body end) {
        Refusal refusal = end.has("refusal") ? Refusal.of(end.object("refusal").toJson()) : null;
        if (refusal != null) {
            return refusal;
        }
        return end.text("reason").equals("branch_deleted")
                ? new GraphException(ErrorCode.NOT_FOUND, "the branch was deleted")
                : new GraphException(ErrorCode.UNAVAILABLE, "the server is shutting down");
    }
}
