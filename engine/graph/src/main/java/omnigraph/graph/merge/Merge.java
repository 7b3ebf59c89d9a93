package omnigraph.graph.merge;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.load.Leftovers;
import omnigraph.graph.merge.MergeOptions.Effect;
import omnigraph.graph.merge.MergeResult.Outcome;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.write.Digest;
import omnigraph.graph.write.OffBranch;
import omnigraph.graph.write.Repeatable;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteLimits;
import omnigraph.graph.write.WriteOptions;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Takes one merge or revert to its commit. It is {@link Prepared} on its caller's thread, so that its turn costs only
 * its own few rows, or the target's last few commits.
 */
public final class Merge implements Repeatable<MergeResult> {
    /** A merge that has been overtaken this often does the rest of its work in its turn, so that it cannot starve. */
    private static final int MAX_TURNS = 4;

    /** Catching up ends after so many rounds, or with one that found few commits. */
    private static final int MAX_CATCH_UPS = 16;

    private static final int FEW_COMMITS = 32;

    private final WriteOptions options;
    private final Origin origin;
    private final MergeOptions how;
    private final Supplier<GraphState> latest;
    private final Workshop shop;

    private @Nullable Prepared prepared;

    /** Set on the queue's thread, and read once the queue has answered. */
    private List<TableChange> proposed = List.of();

    public Merge(
            WriteOptions options,
            Origin origin,
            MergeOptions how,
            Supplier<GraphState> latest,
            Rights rights,
            WriteLimits limits,
            Leftovers leftovers) {
        this.options = options;
        this.origin = origin;
        this.how = how;
        this.latest = latest;
        this.shop = new Workshop(origin instanceof Origin.Undoing, how, limits, leftovers, rights);
    }

    /** A dry run on this state. */
    public MergeResult preview(GraphState state) {
        try {
            Head target = state.head(options.branch());
            Parents parents = Parents.of(origin, state, target);
            Outcome outcome = parents.isContained()
                    ? Outcome.ALREADY_UP_TO_DATE
                    : prepare(state, parents, target).outcome();
            return new MergeResult(outcome, parents.source().id(), null);
        } finally {
            cleanUp();
        }
    }

    /** {@code queue} commits a write and waits for it. Whatever is known not to be published is deleted afterwards. */
    public MergeResult commit(Function<Write<MergeResult>, MergeResult> queue) {
        var overtaken = new GraphException(ErrorCode.UNAVAILABLE, "another write overtook the merge");
        try {
            for (int turn = 1; ; turn++) {
                boolean last = turn == MAX_TURNS;
                try {
                    Parents read = getReady();
                    Write<MergeResult> write = state -> attempt(state, read, last ? null : overtaken);
                    return queue.apply(write.onDiscard(() -> proposed = List.of()));
                } catch (GraphException failure) {
                    if (failure.code() == ErrorCode.NOT_RETAINED && !last) {
                        // A cleanup ran meanwhile.
                        prepared = null;
                    } else if (failure != overtaken) {
                        throw failure;
                    }
                }
            }
        } finally {
            cleanUp();
        }
    }

    @Override
    public void describe(Digest content) {
        switch (origin) {
            case Origin.OtherBranch(String name) -> content.add("merge").add(name);
            case Origin.Undoing(String commit) -> content.add("revert").add(commit);
        }
        content.add(how.granularity()).add(how.prefer()).add(how.effect());
    }

    @Override
    public List<?> facts(MergeResult result) {
        return List.of(result.outcome().name(), result.sourceCommit());
    }

    @Override
    public MergeResult recall(List<?> facts, @Nullable Commit commit) {
        return new MergeResult(Outcome.valueOf((String) facts.getFirst()), (String) facts.getLast(), commit);
    }

    /** Reads the source, prepares, and catches up with the target. A source that moves later is merged as it was. */
    private Parents getReady() {
        GraphState state = latest.get();
        Head target = state.head(options.branch());
        Parents read = Parents.of(origin, state, target);
        for (int round = 1; !read.isContained(); round++) {
            long behind = prepared == null
                    ? Long.MAX_VALUE
                    : target.commit().generation() - prepared.target().commit().generation();
            Prepared ready = advance(state, read, target, null);
            prepared = ready;
            if (!ready.followsTarget() || behind <= FEW_COMMITS || round == MAX_CATCH_UPS) {
                break;
            }
            state = latest.get();
            target = state.head(options.branch());
            read = read.against(state, target);
        }
        return read;
    }

    private Write.Attempt<MergeResult> attempt(GraphState state, Parents read, @Nullable GraphException overtaken) {
        Head target = state.head(options.branch());
        Parents parents = read.against(state, target);
        Prepared ready = parents.isContained() ? null : advance(state, parents, target, overtaken);
        Outcome outcome = ready == null ? Outcome.ALREADY_UP_TO_DATE : ready.outcome();
        if (ready == null || outcome == Outcome.ALREADY_UP_TO_DATE) {
            return new Write.Attempt<>(
                    null, new MergeResult(outcome, parents.source().id(), null));
        }
        proposed = ready.changes();
        Function<Head, Write.Attempt<MergeResult>> propose = head -> {
            Commit commit = parents.merge() == null
                    ? head.nextCommit(options.actor())
                    : head.nextCommit(options.actor(), parents.source());
            return new Write.Attempt<>(
                    ready.proposal(commit, parents.merge()),
                    new MergeResult(outcome, parents.source().id(), commit));
        };
        return how.effect() == Effect.AS_COMMIT
                ? OffBranch.UNPUBLISHED.attempt(state, options.branch(), propose)
                : propose.apply(target);
    }

    /**
     * The sealed merge into this target, from what has been prepared if that is of use.
     *
     * @param overtaken thrown in place of work that would hold up the queue
     */
    private Prepared advance(GraphState state, Parents parents, Head target, @Nullable GraphException overtaken) {
        Prepared earlier = prepared;
        if (earlier != null && fits(earlier.heads(), parents, target)) {
            if (earlier.target().commit().equals(target.commit())) {
                return earlier;
            }
            Prepared moved =
                    earlier.onto(target, state.ledger(), overtaken == null ? Long.MAX_VALUE : shop.maxRowsInTurn());
            if (moved != null) {
                return moved.seal();
            }
        }
        if (overtaken != null) {
            throw overtaken;
        }
        return prepare(state, parents, target).seal();
    }

    private static boolean fits(Heads heads, Parents parents, Head target) {
        return heads.source().commit().equals(parents.source())
                && heads.target().line().equals(target.line())
                && Schemas.areSame(heads.target().schema(), target.schema())
                && heads.bases().stream()
                        .map(base -> base.commit().position())
                        .collect(Collectors.toSet())
                        .equals(Set.copyOf(parents.bases()));
    }

    private Prepared prepare(GraphState state, Parents parents, Head target) {
        Heads heads = parents.heads(state, target);
        Schemas schemas = Schemas.of(heads, shop.isRevert());
        if (schemas.fromSource()) {
            state.checkSchemaMayChange(options.branch());
        }
        if (schemas.fromSource() && how.effect() != Effect.DRY_RUN) {
            shop.rights().requireSchemaApply();
        }
        if (shop.isRevert()) {
            schemas.checkRevivesNoProperty();
        }
        return Prepared.of(heads, schemas, shop, state.ledger());
    }

    private void cleanUp() {
        try {
            shop.leftovers().discardAllBut(proposed);
        } catch (RuntimeException failure) {
            LoggerFactory.getLogger(Merge.class).warn("Some files that a merge did not publish stay on disk", failure);
        }
    }
}
