package omnigraph.async.history;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Iterator;
import omnigraph.admission.Permit;
import omnigraph.async.Chunk;
import omnigraph.async.Chunks;
import omnigraph.async.wire.CommitsRequest;
import omnigraph.async.wire.Json;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/** Writes a list of commits. A page token is the id of the head that the first page saw, and of the next commit. */
final class CommitListing implements Chunks.Source<Chunk> {
    private static final int PIECE_BYTES = 64 << 10;
    static final int MEMORY_BYTES = 4 * PIECE_BYTES;

    private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
    private final JsonGenerator json = Json.generator(piece);
    private final Iterator<Commit> commits;
    private final @Nullable String head;
    private long room;
    private @Nullable Permit permit;

    private CommitListing(Iterator<Commit> commits, @Nullable String head, long limit) throws IOException {
        this.commits = commits;
        this.head = head;
        this.room = limit;
        json.writeStartObject();
        json.writeArrayFieldStart("commits");
    }

    static CommitListing of(Graph graph, CommitsRequest request) throws IOException {
        if (request.kind() != Commit.Kind.PUBLISHED) {
            return new CommitListing(
                    graph.commits().offBranch(request.branch(), request.kind()).iterator(), null, request.limit());
        }
        String token = request.pageToken();
        if (token != null && !token.matches("[0-9A-Z]{26}-[0-9A-Z]{26}")) {
            throw GraphException.invalidInput("this is not a page token of a list of commits");
        }
        String head = token == null
                ? graph.branches().get(request.branch()).head().id()
                : token.substring(0, token.indexOf('-'));
        String first = token == null ? head : token.substring(token.indexOf('-') + 1);
        return new CommitListing(
                graph.commits().history(request.branch(), first).iterator(), head, request.limit());
    }

    CommitListing holding(Permit admitted) {
        permit = admitted;
        return this;
    }

    @Override
    public Chunk next() throws IOException {
        for (; room > 0 && commits.hasNext() && piece.size() < PIECE_BYTES; room--) {
            Wire.write(json, omnigraph.async.wire.Commit.from(commits.next()));
        }
        if (room == 0 || !commits.hasNext()) {
            json.writeEndArray();
            Wire.writeOptional(json, "head_commit_id", head);
            Wire.writeOptional(
                    json,
                    "next_page_token",
                    commits.hasNext() ? head + "-" + commits.next().id() : null);
            json.close();
        }
        var chunk = new Chunk(piece.toByteArray(), exhausted());
        piece.reset();
        return chunk;
    }

    @Override
    public boolean exhausted() {
        return json.isClosed();
    }

    @Override
    public void close() {
        if (permit != null) {
            permit.release();
        }
    }
}
