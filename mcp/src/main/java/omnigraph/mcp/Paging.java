package omnigraph.mcp;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.io.ByteArrayOutputStream;
import java.util.function.LongFunction;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.async.Chunk;

/**
 * Fits a page into a result. Cutting it would lose its token, so one that is too large is read again with fewer items.
 *
 * @param advice for a caller who meets one item that is too large
 */
record Paging(LongFunction<Multi<Chunk>> pageOfSize, String advice, Limits limits) {
    private static final int SHRINK = 3;

    Uni<Body> fit(long asked) {
        return fit(asked, asked);
    }

    private Uni<Body> fit(long asked, long size) {
        long maxBytes = limits.get(Limit.MCP_RESULT_MAX_BYTES);
        var page = new ByteArrayOutputStream();
        return pageOfSize
                .apply(size)
                .invoke(piece -> page.writeBytes(piece.bytes()))
                .filter(piece -> piece.last() || page.size() > maxBytes)
                .toUni()
                .chain(() -> {
                    if (page.size() <= maxBytes) {
                        return Uni.createFrom()
                                .item(size == asked ? Body.of(page.toByteArray()) : shortened(page, size));
                    }
                    if (size == 1) {
                        throw Truncation.impossible("the next item", maxBytes, page.size(), advice);
                    }
                    return fit(asked, Math.max(1, size / SHRINK));
                });
    }

    private static Body shortened(ByteArrayOutputStream page, long size) {
        return Truncation.noted(page.toByteArray(), json -> {
            json.writeNumberField("limit", size);
            json.writeStringField(
                    "note", "The page was shortened to fit. For the rest, pass `next_page_token` as `page_token`.");
        });
    }
}
