package omnigraph.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Base64;
import omnigraph.async.wire.Wire;

/** Some bytes of a Blob of {@code size} bytes, in the form that a model reads best. */
record BlobPart(long offset, int length, long size, String encoding, String data) implements Wire {
    /** Text gives up a last character that is not whole, so that the next part is text too. */
    static BlobPart of(byte[] bytes, long offset, long size) {
        ByteBuffer unread = ByteBuffer.wrap(bytes);
        CharBuffer text = CharBuffer.allocate(bytes.length);
        boolean isLast = offset + bytes.length == size;
        boolean isText = !UTF_8.newDecoder().decode(unread, text, isLast).isError()
                && (unread.position() > 0 || bytes.length == 0)
                && text.flip().chars().noneMatch(c -> c < ' ' && "\t\n\f\r".indexOf(c) < 0);
        return isText
                ? new BlobPart(offset, unread.position(), size, "utf-8", text.toString())
                : new BlobPart(
                        offset,
                        bytes.length,
                        size,
                        "base64",
                        Base64.getEncoder().encodeToString(bytes));
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeNumberField("offset", offset);
        json.writeNumberField("length", length);
        if (offset + length < size) {
            json.writeNumberField("next_offset", offset + length);
        }
        json.writeStringField("encoding", encoding);
        json.writeStringField("data", data);
    }
}
