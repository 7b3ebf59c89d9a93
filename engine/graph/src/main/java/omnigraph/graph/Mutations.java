package omnigraph.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Setting;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.reclaim.Lease;
import omnigraph.graph.reclaim.Redone;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.write.BoundMutation;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.OptimisticWrite;
import omnigraph.graph.write.PreparedMutation;
import omnigraph.graph.write.Script;
import omnigraph.graph.write.Submission;
import omnigraph.graph.write.TransactionResult;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Action;
import omnigraph.storage.blob.BlobPack;
import omnigraph.storage.blob.BlobStore;
import org.jspecify.annotations.Nullable;

/** Gets mutations to the commit queue, compiled and with their Blobs stored, so that its one thread does neither. */
record Mutations(Writes writes, QueryCache queries, BlobStore blobs, GraphOptions settings) {
    /** Binding more than this many is too much work for a thread that must not block. */
    private static final int FEW_MUTATIONS = 16;

    /** Where a transaction began, and a check that a later head still answers its reads alike. */
    record Begun(Snapshot base, Consumer<Head> checkReads) {}

    Submission<MutationResult> submit(WriteOptions options, QueryRequest request) {
        return submit(options, List.of(request), null, result -> {
            TransactionResult.Affected only = result.mutations().getFirst();
            return new MutationResult(only.queryName(), only.nodes(), only.edges(), result.commit());
        });
    }

    <R> Submission<R> submit(
            WriteOptions options,
            List<QueryRequest> requests,
            @Nullable Begun begun,
            Function<TransactionResult, R> shape) {
        MutationBatch batch;
        try {
            batch = MutationBatch.of(requests);
        } catch (GraphException refusal) {
            return Submission.refused(refusal);
        }
        Function<Blocking, Write<R>> make = blocking -> {
            writes.authorize(options, Action.CHANGE, blocking);
            Write<TransactionResult> write =
                    isOptimistic() ? optimistic(options, batch, begun) : new Serial(options, batch, begun, blocking);
            return writes.guard().around(options, batch, write, shape);
        };
        return isOptimistic()
                ? writes.queue().submitWhenPrepared(() -> make.apply(Blocking.ALLOWED))
                : writes.submit(make);
    }

    /** Runs the mutations on the head that they would start from now, and publishes nothing. */
    TransactionResult validate(WriteOptions options, List<QueryRequest> requests, @Nullable Begun begun) {
        MutationBatch batch = MutationBatch.of(requests);
        writes.authorize(options, Action.CHANGE, Blocking.ALLOWED);
        GraphState state = writes.coordinator().fresh(Blocking.ALLOWED);
        writes.guard().checkTerms(state, options);
        Head head = begun != null && isOptimistic() ? begun.base.head() : state.head(options.branch());
        if (begun != null) {
            begun.checkReads.accept(head);
        }
        BlobPack pack = blobs.newPack();
        try {
            return bind(options, batch, head.catalog(), pack, Blocking.ALLOWED).rehearse(head);
        } finally {
            pack.discard();
        }
    }

    private boolean isOptimistic() {
        return settings.writeMode() == WriteMode.OPTIMISTIC;
    }

    private Write<TransactionResult> optimistic(WriteOptions options, MutationBatch batch, @Nullable Begun begun) {
        GraphState state = writes.latest();
        Write<TransactionResult> prepared = staging(pack -> {
            writes.guard().checkTerms(state, options);
            Head base = begun == null ? state.head(options.branch()) : begun.base.head();
            Script script = bind(options, batch, base.catalog(), pack, Blocking.ALLOWED);
            return script.movesBranch() ? new OptimisticWrite(script, base, settings.maxRebaseAttempts()) : script;
        });
        long epoch = state.epochs().current();
        // A transaction's caller has seen its base, so it cannot begin again on another.
        return begun == null
                ? new Redone<>(epoch, prepared, () -> new Serial(options, batch, null, Blocking.ALLOWED))
                : Lease.guard(epoch, prepared);
    }

    /** The write, or its refusal, along with the pack that holds its Blobs. */
    private Write<TransactionResult> staging(Function<BlobPack, Write<TransactionResult>> make) {
        BlobPack pack = blobs.newPack();
        try {
            return make.apply(pack).onDiscard(pack::discard);
        } catch (GraphException refusal) {
            return Write.<TransactionResult>refusing(refusal).onDiscard(pack::discard);
        }
    }

    private Script bind(WriteOptions options, MutationBatch batch, Catalog catalog, BlobPack pack, Blocking blocking) {
        List<QueryRequest> requests = batch.requests();
        if (requests.size() > FEW_MUTATIONS) {
            blocking.check();
        }
        List<BoundMutation> bound = new ArrayList<>(requests.size());
        long maxBytes = settings.writeMaxBytes();
        for (QueryRequest request : requests) {
            try {
                CompiledRequest compiled = queries.compile(catalog, request, blocking);
                PreparedMutation mutation = compiled.mutation();
                maxBytes = Math.min(
                        maxBytes, compiled.settings(request).limit(Setting.WRITE_MAX_BYTES, settings.writeMaxBytes()));
                if (!mutation.movesBranch() && requests.size() > 1) {
                    throw new GraphException(ErrorCode.TRANSACTION_FAILED, "a mutation with `as` must be sent alone");
                }
                if (mutation.setsBlobs()) {
                    blocking.check();
                    writes.guard().checkNotFencedOut();
                }
                bound.add(mutation.bind(request.params(), batch.nowMillis(), pack));
            } catch (GraphException failure) {
                throw Script.locate(failure, bound.size(), requests.size());
            }
        }
        pack.finish();
        return new Script(options, catalog, bound, settings.writes().withWriteMaxBytes(maxBytes));
    }

    /** Bound under the schema that this handle last saw, and again in its turn if that is stale or its Blobs swept. */
    private final class Serial implements Write<TransactionResult> {
        private final WriteOptions options;
        private final MutationBatch batch;
        private final @Nullable Begun begun;
        private @Nullable Catalog catalog;
        private long epoch;
        private @Nullable Write<TransactionResult> bound;

        Serial(WriteOptions options, MutationBatch batch, @Nullable Begun begun, Blocking blocking) {
            this.options = options;
            this.batch = batch;
            this.begun = begun;
            GraphState known = blocking == Blocking.ALLOWED
                    ? writes.coordinator().likelyFresh()
                    : writes.coordinator().current();
            if (known.hasBranch(options.branch(), blocking)) {
                boundFor(known, known.head(options.branch(), blocking), blocking);
            }
        }

        @Override
        public Attempt<TransactionResult> attempt(GraphState state) {
            Head head = state.head(options.branch());
            if (begun != null) {
                begun.checkReads.accept(head);
            }
            return boundFor(state, head, Blocking.ALLOWED).attempt(state);
        }

        @Override
        public void discard() {
            if (bound != null) {
                bound.discard();
            }
        }

        private Write<TransactionResult> boundFor(GraphState state, Head head, Blocking blocking) {
            if (bound == null
                    || !head.catalog().equals(catalog)
                    || !state.epochs().isOpen(epoch)) {
                discard();
                bound = staging(pack -> bind(options, batch, head.catalog(), pack, blocking));
                catalog = head.catalog();
                epoch = state.epochs().current();
            }
            return bound;
        }
    }
}
