package omnigraph.async;

import io.smallrye.mutiny.Uni;
import java.io.InputStream;
import java.nio.file.Path;
import omnigraph.admission.Limit;
import omnigraph.async.wire.Load;
import omnigraph.async.wire.LoadRequest;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.load.LoadResult;
import omnigraph.graph.write.WriteOptions;
import org.jspecify.annotations.Nullable;

/** One authorized load. Whatever can refuse it without its data does so before any is received. */
record LoadRun(HostedGraph host, @Nullable String actor, LoadRequest request, LoadMode mode) {
    /** The spool's memory, and the pieces that wait for it here and in the transport. */
    private static final long RECEIVING_BYTES = 2L << 20;

    static LoadMode mode(String word) {
        return switch (word) {
            case "append", "insert" -> LoadMode.APPEND;
            case "merge", "replace" -> LoadMode.MERGE;
            case "overwrite" -> LoadMode.OVERWRITE;
            case "upsert" -> LoadMode.UPSERT;
            default ->
                throw GraphException.invalidInput(
                        "unknown load mode '" + word + "'; use append, merge, upsert or overwrite");
        };
    }

    Uni<Load> start(LoadData data) {
        return switch (data) {
            case LoadData.Local(InputStream lines) ->
                Tasks.admitted(
                        host.engine().admission().uploads(),
                        actor,
                        0,
                        () -> Tasks.run(host.engine().writes().shareOf(actor), () -> load(lines)));
            case LoadData.Remote remote -> spoolAndLoad(remote);
        };
    }

    private Uni<Load> spoolAndLoad(LoadData.Remote remote) {
        Engine engine = host.engine();
        long length = remote.declaredLength();
        engine.limits().check(Limit.LOAD_SOURCE_MAX_BYTES, length);
        long memory = length < 0 ? RECEIVING_BYTES : Math.min(length, RECEIVING_BYTES);
        Path scratch = host.graph().scratch();
        return Tasks.admitted(
                engine.admission().uploads(),
                actor,
                memory,
                () -> host.inlineOrOnPool(
                                actor, blocking -> host.graph().snapshot(ReadTarget.branch(request.branch()), blocking))
                        .chain(() -> Chunks.drain(
                                remote.bytes(), engine.io().shareOf(actor), new Spool(scratch, engine.limits())))
                        .chain(spooled -> Tasks.run(engine.writes().shareOf(actor), () -> {
                            try (spooled) {
                                return load(spooled);
                            }
                        })));
    }

    private Load load(InputStream lines) {
        LoadResult result;
        try {
            result = host.graph().load(WriteOptions.of(request.branch(), actor), mode, lines);
        } catch (RuntimeException | Error failure) {
            throw Receipts.failure(failure);
        }
        return new Load(
                request,
                result.nodes(),
                result.edges(),
                actor,
                Receipts.commit(result.commit()),
                result.touchesEmbeddings());
    }
}
