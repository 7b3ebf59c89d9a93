package omnigraph.mcp;

import omnigraph.async.wire.Wire;

/** A result in UTF-8. It is made while the response is written, so a failure here cannot pass for that of a write. */
@FunctionalInterface
public interface Body {
    byte[] bytes();

    static Body of(Wire json) {
        return json::toJson;
    }

    static Body of(byte[] bytes) {
        return () -> bytes;
    }
}
