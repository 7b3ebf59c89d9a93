package omnigraph.async.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import omnigraph.async.LoadData;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.load.LoadFormat;

/** A load whose JSON lines are a string within its request. */
public record InlineLoad(LoadRequest request, ByteBuffer data) {
    private static final List<String> KEYS = List.of("data", "branch", "from", "mode");

    public static InlineLoad parse(byte[] json) {
        return of(Fields.parse(json, KEYS));
    }

    public static InlineLoad of(Fields body) {
        var request = LoadRequest.of(body.text("branch"), body.text("from"), body.text("mode"), LoadFormat.JSONL);
        try {
            return new InlineLoad(request, UTF_8.newEncoder().encode(CharBuffer.wrap(body.requiredText("data"))));
        } catch (CharacterCodingException _) {
            throw GraphException.invalidInput("'data' holds half of a surrogate pair, which is not a character");
        }
    }

    /** The lines from their start, however often it is called. */
    public LoadData open() {
        return new LoadData.Local(
                new ByteArrayInputStream(data.array(), data.arrayOffset(), data.limit()), data.capacity());
    }
}
