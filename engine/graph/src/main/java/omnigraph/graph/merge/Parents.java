package omnigraph.graph.merge;

import java.util.List;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.state.Ancestry;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.Position;
import org.jspecify.annotations.Nullable;

/**
 * Where the source and the bases of a merge lie in the history.
 *
 * @param merge what the commit records of its second parent. A revert has none
 * @param sourceHead the source's tables as its branch has them, if it is a branch
 */
record Parents(
        Commit source,
        List<Position> bases,
        Event.@Nullable Merge merge,
        @Nullable Head sourceHead) {
    static Parents of(Origin origin, GraphState state, Head target) {
        return switch (origin) {
            case Origin.OtherBranch(String name) -> ofMerge(state.head(name), state, target);
            case Origin.Undoing(String id) -> ofRevert(id, state, target);
        };
    }

    /** The same source, for a later state of the target, which may have merged some of it meanwhile. */
    Parents against(GraphState state, Head target) {
        if (sourceHead != null) {
            return ofMerge(sourceHead, state, target);
        }
        if (!contains(state, target, bases.getFirst())) {
            throw new GraphException(
                    ErrorCode.NOT_FOUND,
                    "branch '%s' was created anew, without the commit to revert"
                            .formatted(target.line().branch()));
        }
        return this;
    }

    /** Whether the source is already among the target's ancestors. */
    boolean isContained() {
        return merge != null && merge.gained().isEmpty();
    }

    Heads heads(GraphState state, Head target) {
        List<Head> baseHeads = new BaseOrder(state.ledger())
                .bestFirst(bases, source, target.commit()).stream()
                        .map(state::headAt)
                        .toList();
        return new Heads(baseHeads, sourceHead == null ? state.headAt(source.position()) : sourceHead, target);
    }

    private static Parents ofMerge(Head source, GraphState state, Head target) {
        Position position = source.commit().position();
        Ancestry.Meeting meeting =
                new Ancestry(state.ledger()).meet(position, target.commit().position());
        return new Parents(source.commit(), meeting.bases(), new Event.Merge(position, meeting.gained()), source);
    }

    /** Only the branch's own history will do, since the policy has judged the write by that branch. */
    private static Parents ofRevert(String id, GraphState state, Head target) {
        Commit commit = state.commit(id);
        if (!contains(state, target, commit.position())) {
            throw GraphState.commitNotFound(id)
                    .at("on branch '%s'".formatted(target.line().branch()));
        }
        Position parent = state.ledger().parent(commit.position());
        if (parent == null) {
            throw GraphException.invalidInput("commit %s created the graph, and cannot be reverted".formatted(id));
        }
        return new Parents(state.ledger().committed(parent).commit(), List.of(commit.position()), null, null);
    }

    private static boolean contains(GraphState state, Head head, Position commit) {
        return new Ancestry(state.ledger()).isAncestor(commit, head.commit().position());
    }
}
