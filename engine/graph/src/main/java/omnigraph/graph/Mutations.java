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
import omnigraph.graph.write.BlobIntake;
import omnigraph.graph.write.BoundMutation;
import omnigraph.graph.write.CommitQueue;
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
record Mutations(Writes writes, QueryCache queries, BlobStore blobs, LongWrites longWrites, GraphOptions settings) {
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
            batch = MutationBatch.of(requests, settings);
        } catch (GraphException refusal) {
            return Submission.refused(refusal);
        }
        Submission<R> first = submit(options, batch, begun, shape);
        if (!batch.vectors().hasProvider()) {
            return first;
        }
        // The first turn has settled the policy, the terms and the idempotency key, so no call is made in vain for
        // those.
        return new Resubmission<>(
                first,
                batch.vectors()::caused,
                () -> new Postponed<>(
                        batch.vectors().fetch(options.actor()),
                        failure -> failure == null
                                ? submit(options, batch, begun, shape)
                                : refuse(options, batch, failure, shape)));
    }

    /** In its turn, since another sending with the same key may have been committed meanwhile. */
    private <R> Submission<R> refuse(
            WriteOptions options, MutationBatch batch, Throwable failure, Function<TransactionResult, R> shape) {
        Write<TransactionResult> refusal =
                Write.refusing(failure instanceof RuntimeException known ? known : new IllegalStateException(failure));
        return writes.submit(_ -> writes.guard().around(options, batch, refusal, shape));
    }

    private <R> Submission<R> submit(
            WriteOptions options, MutationBatch batch, @Nullable Begun begun, Function<TransactionResult, R> shape) {
        var copies = new BlobCopies(settings.externalBlobs());
        Submission<R> first = enqueue(options, batch, begun, copies, shape);
        if (!settings.externalBlobs().areAllowed()) {
            return first;
        }
        return new Resubmission<>(
                first,
                copies::caused,
                () -> longWrites.submit(() -> shape.apply(copyAndCommit(options, batch, begun, copies))));
    }

    private TransactionResult copyAndCommit(
            WriteOptions options, MutationBatch batch, @Nullable Begun begun, BlobCopies wanted) {
        BlobPack pack = blobs.newPack();
        try (Lease lease = writes.leases().take(writes.latest())) {
            TransactionResult result = enqueue(options, batch, begun, wanted.make(pack, lease), Function.identity())
                    .await();
            if (result.commit() == null) {
                pack.discard();
            }
            return result;
        } catch (GraphException failure) {
            if (CommitQueue.changedNothing(failure)) {
                pack.discard();
            }
            throw failure;
        }
    }

    private <R> Submission<R> enqueue(
            WriteOptions options,
            MutationBatch batch,
            @Nullable Begun begun,
            BlobCopies copies,
            Function<TransactionResult, R> shape) {
        Function<Blocking, Write<R>> make = blocking -> {
            writes.authorize(options, Action.CHANGE, blocking);
            Write<TransactionResult> write = isOptimistic()
                    ? optimistic(options, batch, begun, copies)
                    : new Serial(options, batch, begun, copies, blocking);
            return writes.guard().around(options, batch, copies.lease().guard(write), shape);
        };
        return isOptimistic()
                ? writes.queue().submitWhenPrepared(() -> make.apply(Blocking.ALLOWED))
                : writes.submit(make);
    }

    /** Runs the mutations on the head that they would start from now, with stand-ins for vectors, and publishes nothing. */
    TransactionResult validate(WriteOptions options, List<QueryRequest> requests, @Nullable Begun begun) {
        MutationBatch batch = MutationBatch.of(requests, settings);
        writes.authorize(options, Action.CHANGE, Blocking.ALLOWED);
        GraphState state = writes.latest();
        writes.guard().checkTerms(state, options);
        Head head = begun != null && isOptimistic() ? begun.base.head() : state.head(options.branch());
        if (begun != null) {
            begun.checkReads.accept(head);
        }
        BlobPack pack = blobs.newPack();
        try {
            var intake = new BlobIntake(pack, settings.externalBlobs()::refer);
            return bind(options, batch, head.catalog(), intake, Blocking.ALLOWED)
                    .rehearse(head);
        } finally {
            pack.discard();
        }
    }

    private boolean isOptimistic() {
        return settings.writeMode() == WriteMode.OPTIMISTIC;
    }

    private Write<TransactionResult> optimistic(
            WriteOptions options, MutationBatch batch, @Nullable Begun begun, BlobCopies copies) {
        GraphState state = writes.latest();
        Write<TransactionResult> prepared = staging(batch, copies, intake -> {
            writes.guard().checkTerms(state, options);
            Head base = begun == null ? state.head(options.branch()) : begun.base.head();
            Script script = bind(options, batch, base.catalog(), intake, Blocking.ALLOWED);
            return script.movesBranch() ? new OptimisticWrite(script, base, settings.maxRebaseAttempts()) : script;
        });
        long epoch = state.epochs().current();
        // A transaction's caller has seen its base, so it cannot begin again on another.
        return begun == null
                ? new Redone<>(epoch, prepared, () -> new Serial(options, batch, null, copies, Blocking.ALLOWED))
                : Lease.guard(epoch, prepared);
    }

    /** The write, or its refusal, along with the pack that holds its Blobs. */
    private Write<TransactionResult> staging(
            MutationBatch batch, BlobCopies copies, Function<BlobIntake, Write<TransactionResult>> make) {
        BlobPack pack = blobs.newPack();
        try {
            Write<TransactionResult> write = make.apply(new BlobIntake(pack, copies::of));
            batch.vectors().requireAll();
            copies.requireAll();
            return write.onDiscard(pack::discard);
        } catch (GraphException refusal) {
            return Write.<TransactionResult>refusing(refusal).onDiscard(pack::discard);
        }
    }

    private Script bind(
            WriteOptions options, MutationBatch batch, Catalog catalog, BlobIntake intake, Blocking blocking) {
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
                bound.add(mutation.bind(request.params(), batch.nowMillis(), intake, batch.vectors()));
            } catch (GraphException failure) {
                throw Script.locate(failure, bound.size(), requests.size());
            }
        }
        intake.pack().finish();
        return new Script(options, catalog, bound, settings.writes().withWriteMaxBytes(maxBytes));
    }

    /** Bound under the schema that this handle last saw, and again in its turn if that is stale or its Blobs swept. */
    private final class Serial implements Write<TransactionResult> {
        private final WriteOptions options;
        private final MutationBatch batch;
        private final @Nullable Begun begun;
        private final BlobCopies copies;
        private @Nullable Catalog catalog;
        private long epoch;
        private @Nullable Write<TransactionResult> bound;

        Serial(WriteOptions options, MutationBatch batch, @Nullable Begun begun, BlobCopies copies, Blocking blocking) {
            this.options = options;
            this.batch = batch;
            this.begun = begun;
            this.copies = copies;
            GraphState known = blocking == Blocking.ALLOWED
                    ? writes.coordinator().likelyFresh()
                    : writes.coordinator().current();
            try {
                if (known.hasBranch(options.branch(), blocking)) {
                    boundFor(known, known.head(options.branch(), blocking), blocking);
                }
            } catch (GraphException failure) {
                // A cleanup that this handle has not heard of may have swept that state. Real damage shows in its turn.
                if (failure.code() != ErrorCode.CORRUPT) {
                    throw failure;
                }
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
                bound = staging(batch, copies, intake -> bind(options, batch, head.catalog(), intake, blocking));
                catalog = head.catalog();
                epoch = state.epochs().current();
            }
            return bound;
        }
    }
}
