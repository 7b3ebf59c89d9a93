package omnigraph.async;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import omnigraph.admission.Permit;
import omnigraph.async.wire.Target;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.Snapshot;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.WouldBlockException;
import omnigraph.graph.state.GraphState;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import omnigraph.policy.Gate;
import org.jspecify.annotations.Nullable;

/** An open graph behind its gate: the steps that all operations share. Whoever opened the graph closes it. */
public record HostedGraph(Graph graph, Gate gate, Engine engine, Succession succession) {
    /** For a graph that no deployment will change. */
    public HostedGraph(Graph graph, Gate gate, Engine engine) {
        this(graph, gate, engine, Succession.none());
    }

    public static boolean isRedeployed(Throwable failure) {
        return failure instanceof GraphException e && e.code() == ErrorCode.REDEPLOYED;
    }

    /** Whether this failure has had no effect, and may not happen under a release that has come since. Never blocks. */
    public boolean mayBeOvertaken(Throwable failure) {
        return failure instanceof GraphException e
                && !e.isPartial()
                && switch (e.code()) {
                    case REDEPLOYED -> true;
                    case UNAVAILABLE, FORBIDDEN, NOT_FOUND, INVALID_INPUT, INVALID_SOURCE ->
                        graph.hosting().mayBeReplaced();
                    default -> false;
                };
    }

    /** Fails with FORBIDDEN unless the gate allows it. Only the first question of its kind needs a worker. */
    public Uni<Void> authorize(Access access) {
        return Uni.createFrom().deferred(() -> {
            if (gate.cached(access) == null) {
                return Tasks.run(engine.io().shareOf(access.actor()), () -> gate.decide(access))
                        .chain(() -> authorize(access));
            }
            check(access, Blocking.FORBIDDEN);
            return Uni.createFrom().voidItem();
        });
    }

    /** A decision that is not cached needs leave to block. */
    boolean allows(Access access, Blocking blocking) {
        if (gate.cached(access) == null) {
            blocking.check();
        }
        return access.isAllowedBy(gate);
    }

    public void check(Access access, Blocking blocking) {
        if (!allows(access, blocking)) {
            access.require(gate);
        }
    }

    /** The snapshot, if the actor may read it. A commit is read under the rules of the branch that wrote it. */
    public Snapshot readable(@Nullable String actor, Target target, Blocking blocking) {
        return switch (target) {
            case Target.Head(String branch) -> {
                check(Access.of(actor, Action.READ, branch), blocking);
                yield graph.snapshot(ReadTarget.branch(branch), blocking);
            }
            case Target.Pinned(String commitId) -> atCommit(actor, Action.READ, commitId, blocking);
        };
    }

    /** The snapshot of a commit, if the branch that wrote it allows the action. */
    public Snapshot atCommit(@Nullable String actor, Action action, String commitId, Blocking blocking) {
        // A call that may block could replay history, which a refusal must not cost.
        if (blocking == Blocking.ALLOWED) {
            checkOnCommit(actor, action, commitId);
        }
        Snapshot snapshot = graph.snapshot(ReadTarget.commit(commitId), blocking);
        checkOrHide(Access.of(actor, action, snapshot.commit().branch()), commitId, blocking);
        return snapshot;
    }

    /** Judges an action by the branch that wrote the commit. One who may not is not told that it exists. Blocks. */
    public void checkOnCommit(@Nullable String actor, Action action, String commitId) {
        graph.commits()
                .branchOf(commitId)
                .ifPresent(branch -> checkOrHide(Access.toward(actor, action, branch), commitId, Blocking.ALLOWED));
    }

    private void checkOrHide(Access access, String commitId, Blocking blocking) {
        if (!allows(access, blocking)) {
            throw GraphState.commitNotFound(commitId);
        }
    }

    /** Authorizes a short read and runs it as {@link #inlineOrOnPool} does. */
    public <T> Uni<T> read(@Nullable String actor, Target target, BiFunction<Snapshot, Blocking, T> read) {
        return inlineOrOnPool(actor, blocking -> read.apply(readable(actor, target, blocking), blocking));
    }

    /** Authorizes and admits a write that holds no thread while it waits. It finishes even if its caller leaves. */
    public <T> Uni<T> write(Access access, long bytes, Supplier<Uni<T>> write) {
        return authorize(access).chain(() -> Tasks.admitted(engine.admission().writes(), access.actor(), bytes, write));
    }

    /** Admits a write that blocks, and that its caller has authorized or that authorizes itself. */
    public <T> Uni<T> writeOnPool(@Nullable String actor, long bytes, Callable<T> write) {
        return Tasks.admitted(
                engine.admission().writes(),
                actor,
                bytes,
                () -> Tasks.run(engine.writes().shareOf(actor), write)
                        .onFailure()
                        .transform(Receipts::failure));
    }

    /** Authorizes and admits a read that blocks. */
    public <T> Uni<T> readOnPool(Access access, Callable<T> read) {
        return authorize(access).chain(() -> onReadPool(access.actor(), read));
    }

    public <T> Uni<T> onReadPool(@Nullable String actor, Callable<T> read) {
        return onReadPool(actor, true, read);
    }

    private <T> Uni<T> onReadPool(@Nullable String actor, boolean needsProbe, Callable<T> read) {
        return Tasks.admitted(engine.admission().reads(), actor, 0, () -> Tasks.run(readers(actor, needsProbe), read));
    }

    /** The actor's share of the read pool, for one request. It takes no thread to wait for a probe of the log. */
    Executor readers(@Nullable String actor, boolean needsProbe) {
        Executor share = engine.reads().shareOf(actor);
        return needsProbe ? graph.hosting().onceFresh(share) : share;
    }

    /** Once it has leave, admits a body that lasts as long as its client likes, and makes it on the read pool. */
    public Multi<Chunk> download(@Nullable String actor, Uni<Void> leave, Function<Permit, Chunks.Source<Chunk>> body) {
        return leave.onItem()
                .transformToMulti(_ -> Multi.createFrom().deferred(() -> {
                    Permit permit = engine.admission().downloads().admit(actor, 0);
                    return Chunks.produce(readers(actor, true), body.apply(permit));
                }));
    }

    /** Tries a read on the calling thread, where it holds nothing and needs no permit, and else on the read pool. */
    public <T> Uni<T> inlineOrOnPool(@Nullable String actor, Function<Blocking, T> read) {
        return Uni.createFrom().deferred(() -> {
            try {
                return Uni.createFrom().item(read.apply(Blocking.FORBIDDEN));
            } catch (WouldBlockException stopped) {
                return onReadPool(actor, stopped.needsProbe(), () -> read.apply(Blocking.ALLOWED));
            }
        });
    }
}
