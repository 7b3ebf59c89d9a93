package omnigraph.async.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.load.LoadFormat;

/** A load whose JSON lines are a string within its request. */
public record InlineLoad(LoadRequest request, ByteBuffer data) {
    private static final List<String> KEYS = List.of("data", "branch", "from", "mode");

    public static InlineLoad parse(byte[] json) {
        Fields body = Fields.parse(json, KEYS);
        var request = LoadRequest.of(body.text("branch"), body.text("from"), body.text("mode"), LoadFormat.JSONL);
        try {
            return new InlineLoad(request, UTF_8.newEncoder().encode(CharBuffer.wrap(body.requiredText("data"))));
        } catch (CharacterCodingException _) {
            throw GraphException.invalidInput("'data' holds half of a surrogate pair, which is not a character");
        }
    }
}
