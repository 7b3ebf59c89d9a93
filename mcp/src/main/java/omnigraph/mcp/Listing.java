package omnigraph.mcp;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.io.UncheckedIOException;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.async.Chunk;
import org.jspecify.annotations.Nullable;

/**
 * A kind of result that has one long array and no pages.
 *
 * @param key that of the array
 * @param advice what else to tell a caller whose result was cut
 */
record Listing(String key, String advice) {
    /** The body with those items from {@code offset} on that fit. No more of it is made than that takes. */
    Uni<Body> window(Multi<Chunk> body, long offset, Limits limits) {
        var reader = new Reader(offset, limits.get(Limit.MCP_RESULT_MAX_BYTES));
        return body.filter(reader::endsWith).toUni().map(reader::finish);
    }

    private final class Reader {
        private final long offset;
        private final long maxBytes;

        /** A result that is one small piece needs none, and is never parsed. */
        private @Nullable Window window;

        Reader(long offset, long maxBytes) {
            this.offset = offset;
            this.maxBytes = maxBytes;
        }

        boolean endsWith(Chunk piece) {
            if (window == null && piece.last() && offset == 0 && piece.bytes().length <= maxBytes) {
                return true;
            }
            try {
                if (window == null) {
                    window = new Window(key, offset, maxBytes);
                }
                window.add(piece.bytes());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return piece.last() || window.hasOverflowed();
        }

        Body finish(Chunk last) {
            if (window == null) {
                return Body.of(last.bytes());
            }
            if (!window.hasOverflowed()) {
                return Body.of(window.toJson());
            }
            if (window.items() == 0) {
                throw Truncation.impossible(
                        "item %d of `%s`".formatted(offset + 1, key),
                        maxBytes,
                        window.bytesNeeded(),
                        "An `offset` of %d skips it. %s".formatted(offset + 1, advice));
            }
            long next = offset + window.items();
            String note = "Only %d of the %s fit. For the next, repeat the call with an `offset` of %d. %s"
                    .formatted(window.items(), key, next, advice);
            return Truncation.noted(window.toJson(), json -> {
                json.writeNumberField("next_offset", next);
                json.writeStringField("note", note.strip());
            });
        }
    }
}
