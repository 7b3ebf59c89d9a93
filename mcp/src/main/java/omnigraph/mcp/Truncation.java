package omnigraph.mcp;

import com.google.common.primitives.Bytes;
import omnigraph.admission.Limit;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;

/** Tells a caller that a result is not whole. */
final class Truncation {
    private Truncation() {}

    /** Puts the key {@code truncated} first in a JSON object that has others, where a reader cannot miss it. */
    static Body noted(byte[] object, Wire truncated) {
        Wire head = json -> Wire.writeField(json, "truncated", truncated);
        byte[] first = head.toJson();
        byte[] both = Bytes.concat(first, object);
        // Where the two objects meet, "}{" becomes ", ".
        both[first.length - 1] = ',';
        both[first.length] = ' ';
        return Body.of(both);
    }

    static GraphException impossible(String item, long maxBytes, long needed, String advice) {
        String setting = Limit.MCP_RESULT_MAX_BYTES.setting();
        return new GraphException(
                ErrorCode.LIMIT_EXCEEDED,
                "%s does not fit in %s (%d). %s"
                        .formatted(item, setting, maxBytes, advice)
                        .strip(),
                new ErrorDetail.ResourceLimit(setting, maxBytes, needed));
    }
}
