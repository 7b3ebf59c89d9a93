package omnigraph.cli.stdio;

import io.smallrye.mutiny.Uni;
import omnigraph.mcp.Reply;
import omnigraph.mcp.Step;

/** Answers the messages that need the graph, with a response that has no line end. Subscribing never waits. */
public interface Backend {
    /** Cancelling stops a read. */
    Uni<byte[]> call(Step.Call call, byte[] message);

    Uni<byte[]> health(Reply reply, byte[] message);
}
