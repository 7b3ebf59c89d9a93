package omnigraph.graph.merge;

import java.util.List;
import java.util.function.UnaryOperator;
import omnigraph.graph.state.Head;

/** The states that a merge joins. There are several bases after a criss-cross, and the first is the one to report. */
record Heads(List<Head> bases, Head source, Head target) {
    Heads map(UnaryOperator<Head> change) {
        return new Heads(bases.stream().map(change).toList(), change.apply(source), change.apply(target));
    }

    Heads withTarget(Head newer) {
        return new Heads(bases, source, newer);
    }
}
