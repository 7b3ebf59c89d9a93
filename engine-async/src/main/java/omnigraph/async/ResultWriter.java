package omnigraph.async;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import omnigraph.async.arrow.ResultArrow;
import omnigraph.async.wire.ResultFormat;
import omnigraph.async.wire.Target;
import omnigraph.graph.result.Rows;
import org.jspecify.annotations.Nullable;

/** Writes the body of a read a piece at a time, pulling only the rows that each piece needs. */
public interface ResultWriter {
    static ResultWriter of(ResultFormat format, Rows rows, Target target, @Nullable String commitId)
            throws IOException {
        return switch (format) {
            case JSON -> new ResultJson(rows, target, commitId);
            case ARROW -> new ResultArrow(rows, target, commitId);
            case ARROW_SCHEMA -> new ResultArrow(rows.withoutRows(), target, commitId);
        };
    }

    Chunk next() throws IOException;

    /** What the query holds between pieces. */
    long memoryBytes();

    /** What pieces like this take besides: the one being sent, the socket's copy, and the buffer that it was written in. */
    default long bytesToSend(Chunk piece) {
        return 3L * piece.bytes().length;
    }

    /** For rows that are in memory anyway. */
    default List<Chunk> remaining() throws IOException {
        List<Chunk> pieces = new ArrayList<>(List.of(next()));
        while (!pieces.getLast().last()) {
            pieces.add(next());
        }
        return pieces;
    }
}
