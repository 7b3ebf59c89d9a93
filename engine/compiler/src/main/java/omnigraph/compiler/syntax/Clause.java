package omnigraph.compiler.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One member of a {@code match} or of a block inside it. */
public sealed interface Clause {

    record Binding(Name variable, Name type, List<Pair> properties) implements Clause {}

    /** {@code labels} is empty for {@code *}. {@code at} is the place of the labels. */
    record Traversal(
            Name left,
            Name right,
            @Nullable Name edge,
            List<Name> labels,
            boolean undirected,
            @Nullable Hops hops,
            int at)
            implements Clause {}

    record Filter(Term condition) implements Clause {}

    /** {@code exists { }}, or {@code not { }}. */
    record Exists(boolean negated, List<Clause> clauses, int at) implements Clause {}

    /** {@code aggregate { } operator bound}. A bare {@code count} is a call without arguments. */
    record Tally(Term.Call aggregate, List<Clause> clauses, Term.Operator operator, Term bound) implements Clause {}

    record Hops(long min, @Nullable Long max, int at) {}

    record Pair(Name name, Term value) {}
}
