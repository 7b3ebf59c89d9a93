package omnigraph.cli.http;

import java.util.Map;
import omnigraph.async.wire.Json;
import omnigraph.async.wire.Problem;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** A server's error, with its body as it came. */
public final class Refusal extends RuntimeException {
    private final byte[] body;
    private final String code;
    private final boolean hadEffects;

    private Refusal(String message, byte[] body, String code, boolean hadEffects) {
        super(message, null, false, false);
        this.body = body;
        this.code = code;
        this.hadEffects = hadEffects;
    }

    /** Null if the body is not an error of the contract. */
    public static @Nullable Refusal of(byte[] body) {
        try {
            Map<String, @Nullable Object> fields = Json.parseObject(body, "the error");
            return fields.get("error") instanceof String message
                            && fields.get("code") instanceof String code
                            && fields.get("disposition") instanceof Map<?, ?> disposition
                    ? new Refusal(message, body, code, !"none".equals(disposition.get("effects")))
                    : null;
        } catch (GraphException notJson) {
            return null;
        }
    }

    public byte[] body() {
        return body.clone();
    }

    public String code() {
        return code;
    }

    public int exitCode() {
        return Problem.exitCodeOf(code, hadEffects);
    }
}
