package omnigraph.cli.stdio;

import io.smallrye.mutiny.Uni;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import omnigraph.admission.Deadline;
import omnigraph.admission.Limit;
import omnigraph.async.Engine;
import omnigraph.async.Sender;
import omnigraph.async.Tasks;
import omnigraph.async.wire.Wire;
import omnigraph.cli.client.DirectGraph;
import omnigraph.dataplane.Release;
import omnigraph.graph.Graph;
import omnigraph.mcp.Body;
import omnigraph.mcp.Reply;
import omnigraph.mcp.Step;
import omnigraph.mcp.Venue;
import org.jspecify.annotations.Nullable;

/** Runs calls on a graph that this process opens, and opens again after a deployment to its cluster. */
public final class Embedded implements Backend, AutoCloseable {
    private final ExecutorService opener = Executors.newSingleThreadExecutor();
    private final Supplier<DirectGraph> source;
    private final Sender sender;

    private volatile Opened current;

    /** {@code release} is null outside a cluster. */
    private record Opened(DirectGraph graph, @Nullable String release, Venue venue) {
        /** Lets a write finish that its caller has stopped waiting for. */
        void close() {
            Engine engine = graph.host().engine();
            engine.admission().drain(Deadline.after(engine.limits().duration(Limit.SHUTDOWN_GRACE_SECONDS)));
            graph.close();
        }
    }

    public Embedded(Supplier<DirectGraph> source, Sender sender) {
        this.source = source;
        this.sender = sender;
        this.current = open(source);
    }

    public String graphId() {
        return current.venue.graphId();
    }

    @Override
    public Uni<byte[]> call(Step.Call call, byte[] message) {
        Uni<Opened> graph =
                current.release == null ? Uni.createFrom().item(current) : Tasks.run(opener, this::deployed);
        return graph.chain(opened -> call.run(opened.venue.visit(sender, null))).map(Wire::toJson);
    }

    @Override
    public Uni<byte[]> health(Reply reply, byte[] message) {
        return Uni.createFrom().item(reply.success(Body.of(Release.health())).toJson());
    }

    @Override
    public void close() {
        opener.close();
        current.close();
    }

    private Opened deployed() {
        Opened known = current;
        if (!Objects.equals(known.release, known.graph.host().graph().releases().active())) {
            current = open(source);
            known.close();
        }
        return current;
    }

    private static Opened open(Supplier<DirectGraph> source) {
        DirectGraph graph = source.get();
        try {
            Graph handle = graph.host().graph();
            // Under a policy, the handle is bound to a release, which may already be outdated.
            String bound = handle.options().release();
            return new Opened(graph, bound == null ? handle.releases().active() : bound, graph.venue());
        } catch (RuntimeException failure) {
            graph.close();
            throw failure;
        }
    }
}
