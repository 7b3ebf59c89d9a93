package omnigraph.async.changes;

import java.io.IOException;
import omnigraph.admission.Permit;
import omnigraph.async.Chunk;
import omnigraph.async.Chunks;
import omnigraph.graph.Graph;
import omnigraph.graph.export.JsonPieces;
import omnigraph.graph.reclaim.Lease;

/** Hands out a body in pieces, and has its next page written only once the one before has gone. */
final class PagedRun implements Chunks.Source<Chunk> {
    private final Graph graph;
    private final Pages pages;
    private final JsonPieces pieces;
    private final ChangeJson json;
    private final Permit permit;
    private boolean morePages = true;

    /** For the Blobs of the page that is being sent. None is held between pages, or a live feed would block cleanups. */
    private Lease lease = Lease.NONE;

    PagedRun(Graph graph, Pages pages, ChangeQuery.Blobs blobs, Permit permit) {
        this.graph = graph;
        this.pages = pages;
        this.pieces = new JsonPieces(graph.hosting().blobs());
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
            lease = graph.hosting().lease();
            morePages = pages.writeNext(json);
            pieces.flush();
            permit.resize(pieces.memoryBytes());
        }
        byte[] piece = pieces.next();
        if (!pieces.needsBlobs()) {
            lease.close();
        }
        return new Chunk(piece, exhausted());
    }

    @Override
    public boolean exhausted() {
        return !morePages && pieces.isDrained();
    }

    @Override
    public void close() {
        lease.close();
        pages.close();
        pieces.close();
        permit.release();
    }
}
