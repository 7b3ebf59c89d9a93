package omnigraph.mcp;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import omnigraph.async.wire.Json;

/** Copies a JSON object as its pieces come, but only a stretch of one array in it. It holds the copy and one piece. */
final class Window {
    private static final JsonFactory PARSERS = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** That of an array in the outermost object, and of the end of each of its items. */
    private static final int LIST_DEPTH = 2;

    private final String key;
    private final long offset;
    private final long maxBytes;
    private final ByteArrayOutputStream copy = new ByteArrayOutputStream();
    private final JsonParser parser = PARSERS.createNonBlockingByteArrayParser();
    private final JsonGenerator json = Json.generator(copy);

    private boolean inList;
    private long passed;
    private int fittingBytes;
    private boolean overflowed;

    Window(String key, long offset, long maxBytes) throws IOException {
        this.key = key;
        this.offset = offset;
        this.maxBytes = maxBytes;
    }

    /** Call it no more once the copy has overflowed. */
    void add(byte[] piece) throws IOException {
        ((ByteArrayFeeder) parser.getNonBlockingInputFeeder()).feedInput(piece, 0, piece.length);
        while (!overflowed && parser.nextToken() != JsonToken.NOT_AVAILABLE) {
            take(parser.currentToken(), parser.getParsingContext().getNestingDepth());
        }
        json.flush();
    }

    /** Whether an item was left out for lack of room. */
    boolean hasOverflowed() {
        return overflowed;
    }

    /** How many items are in the copy. */
    long items() {
        return Math.max(0, passed - offset);
    }

    /** With the item that did not fit. */
    long bytesNeeded() {
        return copy.size();
    }

    /** After an overflow, the object ends with its array. */
    byte[] toJson() {
        if (!overflowed) {
            return copy.toByteArray();
        }
        byte[] bytes = Arrays.copyOf(copy.toByteArray(), fittingBytes + 2);
        bytes[fittingBytes] = ']';
        bytes[fittingBytes + 1] = '}';
        return bytes;
    }

    private void take(JsonToken token, int depth) throws IOException {
        inList &= depth >= LIST_DEPTH;
        if (!inList || passed >= offset) {
            if (token.isNumeric()) {
                // As it was spelled: through a double, an F32 or a U64 could change.
                json.writeNumber(parser.getText());
            } else {
                json.copyCurrentEvent(parser);
            }
        }
        if (depth != LIST_DEPTH) {
            return;
        }
        if (inList) {
            json.flush();
            overflowed = passed >= offset && copy.size() > maxBytes;
            if (!overflowed) {
                passed++;
                fittingBytes = copy.size();
            }
        } else {
            inList = token == JsonToken.START_ARRAY && key.equals(parser.currentName());
        }
    }
}
