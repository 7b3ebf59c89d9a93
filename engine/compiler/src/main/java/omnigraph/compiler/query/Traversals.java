package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.BAD_HOPS;
import static omnigraph.compiler.error.DiagnosticCode.EDGE_VARIABLE_MISUSED;
import static omnigraph.compiler.error.DiagnosticCode.UNDIRECTED_ACROSS_TYPES;
import static omnigraph.compiler.error.DiagnosticCode.UNKNOWN_EDGE_TYPE;
import static omnigraph.compiler.error.DiagnosticCode.WRONG_ENDPOINT;
import static omnigraph.compiler.error.Suggestions.didYouMean;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.EntityType.EdgeType;
import omnigraph.compiler.ir.Relation.Step;
import omnigraph.compiler.ir.Relation.Traversal;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.syntax.Clause;
import omnigraph.compiler.syntax.Clause.Hops;
import omnigraph.compiler.syntax.Name;
import org.jspecify.annotations.Nullable;

/** Types and orients the traversals of one pattern, once its bindings are known. */
record Traversals(Context context, Scope scope) {

    private record Labelled(Clause.Traversal clause, List<EdgeType> edges) {}

    /** Each traversal is oriented as late as it can be, so that the order of the clauses matters only in a tie. */
    List<Traversal> check(List<Clause.Traversal> clauses) {
        List<Labelled> pending = new ArrayList<>();
        for (Clause.Traversal clause : clauses) {
            context.countPatternPart(clause.at());
            pending.add(new Labelled(
                    clause, clause.labels().stream().map(this::edgeType).toList()));
        }
        Map<Integer, Traversal> byPosition = new TreeMap<>();
        while (!pending.isEmpty()) {
            int next = 0;
            while (next < pending.size() && !isDetermined(pending.get(next))) {
                next++;
            }
            Labelled labelled = pending.remove(next < pending.size() ? next : 0);
            byPosition.put(labelled.clause().at(), traversal(labelled.clause(), labelled.edges()));
        }
        return List.copyOf(byPosition.values());
    }

    private boolean isDetermined(Labelled labelled) {
        return labelled.edges().isEmpty()
                || isLoop(labelled.edges().getFirst())
                || scope.shared(labelled.clause().left()) != null
                || scope.shared(labelled.clause().right()) != null;
    }

    private Traversal traversal(Clause.Traversal clause, List<EdgeType> labelled) {
        if (labelled.isEmpty() && !(isStated(clause.left()) && isStated(clause.right()))) {
            throw context.error(WRONG_ENDPOINT, clause.at(), "`*` needs a binding for each end, such as `$a: Type`");
        }
        Variable from = node(clause.left());
        Variable to = node(clause.right());
        if (from == null) {
            EdgeType edge = labelled.getFirst();
            from = scope.declare(
                    clause.left(), List.of(to == null ? edge.source() : opposite(edge, to, edge.source())));
            to = node(clause.right());
        }
        if (to == null) {
            EdgeType edge = labelled.getFirst();
            to = scope.declare(clause.right(), List.of(opposite(edge, from, edge.target())));
        }
        List<Step> steps = steps(clause, labelled, from, to);
        Hops hops = hops(clause);
        int max = (int) Math.min(hops.max() == null ? Traversal.UNBOUNDED : hops.max(), Traversal.UNBOUNDED);
        if (!isLoop(steps.getFirst().type())) {
            if (hops.min() > 1) {
                throw context.error(WRONG_ENDPOINT, hops.at(), "a path between two node types has only one hop");
            }
            max = 1;
        }
        return new Traversal(from, to, edgeVariable(clause.edge(), steps), steps, (int) hops.min(), max);
    }

    private List<Step> steps(Clause.Traversal clause, List<EdgeType> labelled, Variable from, Variable to) {
        Map<Integer, Step> byType = new TreeMap<>();
        for (EdgeType edge : labelled.isEmpty() ? context.catalog().edges() : labelled) {
            boolean forward = is(from, edge.source()) && is(to, edge.target());
            if (forward || (is(from, edge.target()) && is(to, edge.source()))) {
                byType.put(edge.id(), new Step(edge, forward));
            } else if (!labelled.isEmpty()) {
                throw context.error(
                        WRONG_ENDPOINT,
                        clause.at(),
                        "%s joins %s to %s, not %s to %s"
                                .formatted(
                                        edge.name(),
                                        edge.source().name(),
                                        edge.target().name(),
                                        typeName(from),
                                        typeName(to)));
            }
        }
        if (clause.undirected() && !is(from, to.types().getFirst())) {
            throw context.error(
                    UNDIRECTED_ACROSS_TYPES,
                    clause.at(),
                    "an undirected traversal joins nodes of one type",
                    "drop the `<>`: the types give the direction");
        }
        if (byType.isEmpty()) {
            throw context.error(
                    WRONG_ENDPOINT, clause.at(), "no edge type joins " + typeName(from) + " and " + typeName(to));
        }
        return byType.values().stream()
                .flatMap(step -> (clause.undirected() ? List.of(step, step.reversed()) : List.of(step)).stream())
                .toList();
    }

    private Hops hops(Clause.Traversal clause) {
        Hops hops = clause.hops();
        if (hops == null) {
            return new Hops(1, 1L, clause.at());
        }
        if (hops.min() < 1 || hops.min() > Traversal.UNBOUNDED || (hops.max() != null && hops.max() < hops.min())) {
            throw context.error(BAD_HOPS, hops.at(), "hop bounds need 1 <= min <= max");
        }
        if (clause.edge() != null && (hops.max() == null || hops.max() > 1)) {
            throw context.error(EDGE_VARIABLE_MISUSED, hops.at(), "a traversal that binds its edge takes one hop");
        }
        return hops;
    }

    private @Nullable Variable edgeVariable(@Nullable Name name, List<Step> steps) {
        if (name == null) {
            return null;
        }
        if (scope.shared(name) != null) {
            throw context.error(
                    EDGE_VARIABLE_MISUSED, name.at(), "`$" + name + "` is taken, and an edge variable must be new");
        }
        return scope.declare(
                name, steps.stream().<EntityType>map(Step::type).distinct().toList());
    }

    /** The node variable that a binding or an end of a traversal names, if it has been declared. */
    @Nullable
    Variable node(Name name) {
        Variable variable = scope.shared(name);
        if (variable != null && Scope.isEdge(variable)) {
            throw context.error(EDGE_VARIABLE_MISUSED, name.at(), "`" + variable + "` is an edge, not a node");
        }
        return variable;
    }

    private boolean isStated(Name name) {
        return scope.hasBinding(name) && scope.shared(name) != null;
    }

    private EdgeType edgeType(Name label) {
        EdgeType edge = context.catalog().edge(label.text());
        if (edge == null) {
            var labels = context.catalog().edges().stream()
                    .map(known -> Character.toLowerCase(known.name().charAt(0))
                            + known.name().substring(1));
            throw context.error(
                    UNKNOWN_EDGE_TYPE,
                    label.at(),
                    "unknown edge type `" + label + "`",
                    didYouMean(label.text(), labels));
        }
        return edge;
    }

    private static EntityType opposite(EdgeType edge, Variable end, EntityType otherwise) {
        return is(end, edge.source()) ? edge.target() : is(end, edge.target()) ? edge.source() : otherwise;
    }

    private static boolean isLoop(EdgeType edge) {
        return edge.source().id() == edge.target().id();
    }

    static boolean is(Variable node, EntityType type) {
        return node.types().getFirst().id() == type.id();
    }

    static String typeName(Variable node) {
        return node.types().getFirst().name();
    }
}
