package omnigraph.async.changes;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import omnigraph.async.wire.Problem;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.changes.FeedBlock;
import omnigraph.graph.changes.FeedPage;
import omnigraph.graph.changes.FeedRequest;
import org.jspecify.annotations.Nullable;

/** The body of a poll: one page, or as one all those up to the head, in which each commit is one block. */
final class FeedPages implements Pages {
    private final ChangeReader reader;
    private final boolean followsPages;
    private FeedRequest next;
    private boolean begun;
    private boolean inBlock;

    /** Where the last page ended, if it ended its poll. */
    private @Nullable String cursor;

    FeedPages(ChangeReader reader, FeedQuery feed) {
        this.reader = reader;
        this.followsPages = feed.query().followsPages();
        this.next = feed.request();
    }

    @Override
    public boolean writeNext(ChangeJson out) throws IOException {
        FeedPage page = poll();
        JsonGenerator json = out.json();
        if (!begun) {
            begun = true;
            json.writeStartObject();
            json.writeArrayFieldStart("blocks");
        }
        boolean goesOn = followsPages && !page.caughtUp() && !(page.blocks().isEmpty() && page.cursor() != null);
        for (FeedBlock block : page.blocks()) {
            if (!inBlock) {
                json.writeStartObject();
                out.beginBlock(block);
            }
            out.writeChanges(block.changes());
            inBlock = goesOn && !block.isComplete();
            if (!inBlock) {
                out.endBlock(block.isComplete());
                json.writeEndObject();
            }
        }
        cursor = page.cursor();
        next = next.from(page.next());
        if (!goesOn) {
            end(json, page);
        }
        return goesOn;
    }

    /** As within one poll, what could be read is given whole, and a refusal is left for the next request. */
    private FeedPage poll() {
        try {
            return reader.read(next.branch(), changes -> changes.poll(next));
        } catch (GraphException refusal) {
            if (cursor == null || Problem.of(refusal).isInternal()) {
                throw refusal;
            }
            return new FeedPage(List.of(), null, cursor, false);
        }
    }

    private static void end(JsonGenerator json, FeedPage last) throws IOException {
        json.writeEndArray();
        Wire.writeOptional(json, "next_page_token", last.nextPageToken());
        if (last.cursor() != null) {
            json.writeStringField("cursor", last.cursor());
            json.writeBooleanField("caught_up", last.caughtUp());
        }
        json.writeEndObject();
    }
}
