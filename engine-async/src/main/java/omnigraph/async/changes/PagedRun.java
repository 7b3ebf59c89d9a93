package omnigraph.async.changes;

import java.io.IOException;
import omnigraph.admission.Permit;
import omnigraph.async.Chunk;
import omnigraph.async.Chunks;
import omnigraph.graph.Graph;
import omnigraph.graph.export.JsonPieces;

/** Hands out a body in pieces, and has its next page written only once the one before has gone. */
final class PagedRun implements Chunks.Source<Chunk> {
    private final Pages pages;
    private final JsonPieces pieces;
    private final ChangeJson json;
    private final Permit permit;
    private boolean morePages = true;

    PagedRun(Graph graph, Pages pages, ChangeQuery.Blobs blobs, Permit permit) {
        this.pages = pages;
        this.pieces = new JsonPieces(graph.blobs());
        this.json = new ChangeJson(pieces, blobs);
        this.permit = permit;
    }

    @Override
    public boolean isReady(Runnable wake) {
        if (!pieces.isDrained()) {
            return true;
        }
        permit.resize(0);
        return pages.isReady(wake);
    }

    @Override
    public Chunk next() throws IOException {
        if (pieces.isDrained()) {
            morePages = pages.writeNext(json);
            pieces.flush();
            permit.resize(pieces.memoryBytes());
        }
        return new Chunk(pieces.next(), exhausted());
    }

    @Override
    public boolean exhausted() {
        return !morePages && pieces.isDrained();
    }

    @Override
    public void close() {
        pages.close();
        pieces.close();
        permit.release();
    }
}
