package omnigraph.async;

import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import omnigraph.admission.Limit;
import omnigraph.async.wire.Commit;
import omnigraph.async.wire.Load;
import omnigraph.async.wire.LoadRequest;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.load.LoadResult;
import omnigraph.graph.write.Digest;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Access;
import omnigraph.policy.Action;

/** One authorized load. Whatever can refuse it without its data does so before any is received. */
record LoadRun(HostedGraph host, WriteOptions options, LoadRequest request) {

    Uni<Load> start(LoadData data) {
        Engine engine = host.engine();
        return switch (data) {
            case LoadData.Local(InputStream bytes, long heapBytes) ->
                Tasks.admitted(
                        engine.admission().uploads(),
                        options.actor(),
                        heapBytes,
                        () -> Tasks.run(loaders(), () -> load(bytes)));
            case LoadData.Remote remote -> {
                engine.limits().check(Limit.LOAD_SOURCE_MAX_BYTES, remote.declaredLength());
                long memory = Chunks.memoryToDrain(remote.declaredLength());
                yield Tasks.admitted(engine.admission().uploads(), options.actor(), memory, () -> spoolAndLoad(remote));
            }
        };
    }

    private Uni<Load> spoolAndLoad(LoadData.Remote remote) {
        Executor io = host.engine().io().shareOf(options.actor());
        return Tasks.run(io, Executors.callable(this::checkAhead))
                .chain(() -> Chunks.drain(
                        remote.bytes(),
                        io,
                        new Spool(
                                host.graph().hosting().scratch(), host.engine().limits())))
                .chain(spooled -> Tasks.run(loaders(), () -> {
                    try (spooled) {
                        return load(spooled);
                    }
                }));
    }

    private void checkAhead() {
        if (request.from() != null && !host.graph().branches().exists(options.branch())) {
            host.check(forking(request.from()), Blocking.ALLOWED);
            checkFormat(request.from());
        } else {
            host.graph().hosting().checkWritable(options, request.format());
        }
    }

    private Load load(InputStream bytes) {
        var run = new LongRun(host);
        String from = request.from();
        boolean forked = from != null && run.call(now -> new LoadRun(now, options, request).fork(from));
        LoadResult result;
        try {
            var isRepeat = new AtomicBoolean();
            result = run.call(now -> {
                now.check(Access.of(options.actor(), Action.CHANGE, options.branch()), Blocking.ALLOWED);
                if (isRepeat.getAndSet(true)) {
                    rewind(bytes);
                }
                return now.graph().load(options, request.loadMode(), request.format(), bytes);
            });
        } catch (RuntimeException | Error failure) {
            GraphException known = Receipts.failure(failure);
            throw forked ? known.after("branch '%s' was created".formatted(options.branch())) : known;
        }
        return new Load(
                request,
                forked,
                result.nodes(),
                result.edges(),
                options.actor(),
                Commit.of(result.commit()),
                result.skippedEmbeddings());
    }

    private static void rewind(InputStream bytes) {
        try {
            bytes.reset();
        } catch (IOException e) {
            throw new GraphException(ErrorCode.STORAGE_FAILED, "cannot read the load's data again: " + e, e);
        }
    }

    /** Whether this load has created its branch: now, or when it was first sent. */
    private boolean fork(String from) {
        String key = options.idempotencyKey();
        boolean exists = host.graph().branches().exists(options.branch());
        if (exists && (key == null || !forking(from).isAllowedBy(host.gate()))) {
            return false;
        }
        host.check(forking(from), Blocking.ALLOWED);
        if (!exists) {
            checkFormat(from);
        }
        String forkKey =
                key == null ? null : new Digest().add("fork of a load").add(key).finish();
        try {
            host.graph()
                    .branches()
                    .create(new WriteOptions(from, options.actor(), forkKey, null), options.branch())
                    .await();
            return true;
        } catch (GraphException refusal) {
            if (refusal.code() != ErrorCode.COMMIT_UNKNOWN
                    && host.graph().branches().exists(options.branch())) {
                return false;
            }
            throw refusal;
        }
    }

    private void checkFormat(String from) {
        request.format()
                .checkAgainst(host.graph().snapshot(ReadTarget.branch(from)).catalog());
    }

    private Access forking(String from) {
        return new Access(options.actor(), Action.BRANCH_CREATE, from, options.branch());
    }

    private Executor loaders() {
        Engine engine = host.engine();
        return (host.graph().hosting().mayEmbed(options.branch()) ? engine.embeddingLoads() : engine.writes())
                .shareOf(options.actor());
    }
}
