package omnigraph.graph;

import java.util.function.Consumer;
import java.util.function.Function;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.WouldBlockException;
import omnigraph.graph.reclaim.Lease;
import omnigraph.graph.reclaim.Leases;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.Receipt;
import omnigraph.graph.write.CommitQueue;
import omnigraph.graph.write.Guard;
import omnigraph.graph.write.Repeatable;
import omnigraph.graph.write.Submission;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import omnigraph.policy.Gate;

/** The way of every caller's write into the queue: past the policy, and inside the {@link Guard}. */
record Writes(Gate gate, Guard guard, Coordinator coordinator, CommitQueue queue, Leases leases) {

    GraphState latest() {
        GraphState state = coordinator.fresh(Blocking.ALLOWED);
        guard.checkRelease(state);
        return state;
    }

    void authorize(WriteOptions options, Action action, Blocking blocking) {
        authorize(Access.toward(options.actor(), action, options.branch()), blocking);
    }

    void authorize(Access access, Blocking blocking) {
        if (gate.cached(access) == null) {
            blocking.check();
        }
        access.require(gate);
    }

    /** For a write that is quick to make. Never blocks: if making it would, another thread does so while it waits. */
    <R> Submission<R> submit(Function<Blocking, Write<R>> make) {
        try {
            return queue.submit(make.apply(Blocking.FORBIDDEN));
        } catch (WouldBlockException _) {
            return queue.submitInOrder(() -> make.apply(Blocking.ALLOWED));
        } catch (GraphException refusal) {
            return Submission.refused(refusal);
        }
    }

    /** For a write that needs no making. Never blocks. */
    <R, W extends Write<R> & Repeatable<R>> Submission<R> submit(
            Function<Blocking, Access> access, WriteOptions options, W write) {
        return submit(blocking -> {
            authorize(access.apply(blocking), blocking);
            return guard.around(options, write, write);
        });
    }

    /** For a write that its caller has authorized. */
    <R, W extends Write<R> & Repeatable<R>> R commit(WriteOptions options, W write) {
        return queue.submit(guard.around(options, write, write)).await();
    }

    /**
     * For a write that is staged at length on the caller's thread, under a lease. A repeat, or a write whose terms do not hold, is
     * answered before any of that work.
     *
     * @param work stages the write, and passes it to the function that it is given, which commits it
     */
    <R> R run(WriteOptions options, Action action, Repeatable<R> kind, Function<Function<Write<R>, R>, R> work) {
        return run(options, Access.toward(options.actor(), action, options.branch()), kind, work);
    }

    <R> R run(WriteOptions options, Access access, Repeatable<R> kind, Function<Function<Write<R>, R>, R> work) {
        authorize(access, Blocking.ALLOWED);
        GraphState state = latest();
        Receipt first = guard.receipt(state, options);
        if (first == null) {
            try (Lease lease = leases.take(state)) {
                guard.checkTerms(state, options);
                return work.apply(write -> queue.submit(guard.around(options, kind, lease.guard(write)))
                        .await());
            } catch (GraphException refusal) {
                first = receiptDespite(Lease.explain(refusal, state, this::latest), options);
            }
        }
        return Guard.recall(first, options, kind);
    }

    /** Refuses a change that is sure to fail, whatever its data. A repeat passes, since its first sending decides. */
    void checkAhead(WriteOptions options, Consumer<Head> moreChecks) {
        authorize(options, Action.CHANGE, Blocking.ALLOWED);
        GraphState state = latest();
        if (guard.receipt(state, options) == null) {
            try {
                guard.checkTerms(state, options);
                moreChecks.accept(state.head(options.branch()));
            } catch (GraphException refusal) {
                receiptDespite(refusal, options);
            }
        }
    }

    /** Throws the refusal, unless the write's own first sending has landed meanwhile, which may be what refused it. */
    private Receipt receiptDespite(GraphException refusal, WriteOptions options) {
        if (options.idempotencyKey() == null || !CommitQueue.changedNothing(refusal)) {
            throw refusal;
        }
        if (Guard.mayBeOverruled(refusal)) {
            coordinator.settled();
        }
        Receipt first = guard.receipt(latest(), options);
        if (first == null) {
            throw refusal;
        }
        return first;
    }
}
