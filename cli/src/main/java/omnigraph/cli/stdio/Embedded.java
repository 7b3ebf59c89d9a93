package omnigraph.cli.stdio;

import io.smallrye.mutiny.Uni;
import omnigraph.async.wire.Wire;
import omnigraph.dataplane.Release;
import omnigraph.mcp.Body;
import omnigraph.mcp.Reply;
import omnigraph.mcp.Step;
import omnigraph.mcp.Visit;

/** Runs calls on a graph that this process has open. */
public record Embedded(Visit visit) implements Backend {
    @Override
    public Uni<byte[]> call(Step.Call call, byte[] message) {
        return call.run(visit).map(Wire::toJson);
    }

    @Override
    public Uni<byte[]> health(Reply reply, byte[] message) {
        return Uni.createFrom().item(reply.success(Body.of(Release.health())).toJson());
    }
}
