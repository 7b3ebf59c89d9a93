package omnigraph.dataplane;

import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;

/** Receives the body of one request. */
sealed interface BodyReader permits BodyStart, BufferedBody, StreamedBody {
    /** Whether it is waiting for the client just now. */
    Connection.State state();

    /** Gives up on the rest of the body. */
    void stop(GraphException why);

    static GraphException cutShort() {
        return new GraphException(ErrorCode.CANCELLED, "the connection broke before the whole body had come");
    }
}
