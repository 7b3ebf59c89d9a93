package omnigraph.graph.merge;

import java.util.List;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Ancestry;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Ledger;
import omnigraph.graph.state.Position;

/** The heads of two branches, and their newest common ancestor. */
public record MergeBase(Commit source, Commit target, Commit base) {
    public static MergeBase of(GraphState state, String sourceBranch, String targetBranch) {
        return of(
                state.ledger(),
                state.branch(sourceBranch, Blocking.ALLOWED).head(),
                state.branch(targetBranch, Blocking.ALLOWED).head());
    }

    public static MergeBase of(Ledger ledger, Commit source, Commit target) {
        List<Position> bases =
                new Ancestry(ledger).meet(source.position(), target.position()).bases();
        Position best = new BaseOrder(ledger).bestFirst(bases, source, target).getFirst();
        return new MergeBase(source, target, ledger.committed(best).commit());
    }
}
