package omnigraph.graph.reference;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import omnigraph.graph.reference.RandomExpressions.Term;
import omnigraph.graph.reference.Schema.Table;

/** Writes the clauses of a {@code match} or of a block within it. */
final class RandomPattern {
    private static final int MAX_DEPTH = 2;

    private final Dice dice;
    private final Schema schema;
    private final RandomExpressions expressions;
    private final int depth;
    private final Map<String, Table> nodes = new LinkedHashMap<>();
    private final List<Term> terms = new ArrayList<>();
    private final Set<String> names = new HashSet<>();

    /** The variables that have a binding, and so a type whatever the order of the clauses. */
    private final Set<String> declared = new HashSet<>();

    private final List<String> patterns = new ArrayList<>();
    private final List<String> filters = new ArrayList<>();

    RandomPattern(Dice dice, Schema schema, RandomExpressions expressions) {
        this.dice = dice;
        this.schema = schema;
        this.expressions = expressions;
        depth = 0;
    }

    private RandomPattern(RandomPattern outer) {
        dice = outer.dice;
        schema = outer.schema;
        expressions = outer.expressions;
        depth = outer.depth + 1;
        nodes.putAll(outer.nodes);
        terms.addAll(outer.terms);
        names.addAll(outer.names);
        declared.addAll(outer.declared);
    }

    List<String> nodes() {
        return List.copyOf(nodes.keySet());
    }

    List<Term> terms() {
        return terms;
    }

    String match(int maxSteps) {
        String first = newNode(dice.pick(schema.nodes()));
        int steps = dice.between(0, maxSteps);
        if (steps == 0 || dice.chance(80) || !traverse(first)) {
            bind(first);
        }
        while (patterns.size() <= steps) {
            grow();
        }
        return clauses();
    }

    private void grow() {
        String node = dice.pick(nodes());
        if (dice.chance(8)) {
            bind(node);
        } else if (dice.chance(12) || !traverse(node)) {
            unconnectedNode(dice.chance(70));
        }
    }

    private void unconnectedNode(boolean joined) {
        List<Term> before = List.copyOf(terms);
        bind(newNode(dice.pick(schema.nodes())));
        if (joined) {
            filters.addAll(expressions.join(terms.subList(before.size(), terms.size()), before));
        }
    }

    /** Blocks stay behind the patterns, because the place of a block decides which variables are its own. */
    private String clauses() {
        List<String> clauses = dice.shuffled(patterns);
        if (depth < MAX_DEPTH && dice.chance(35)) {
            clauses.addAll(dice.repeat(1, 2 - depth, () -> new RandomPattern(this).block()));
        }
        if (dice.chance(depth == 0 ? 65 : 40)) {
            filters.addAll(dice.repeat(1, 2, () -> expressions.condition(terms, dice.between(0, 2))));
        }
        filters.forEach(filter -> clauses.add(dice.between(0, clauses.size()), filter));
        return "{ " + String.join("  ", clauses) + " }";
    }

    private String block() {
        int outerTerms = terms.size();
        int outerNodes = nodes.size();
        if (dice.chance(8)) {
            filters.add(expressions.condition(terms, 1));
        } else if (dice.chance(12) || !traverse(dice.pick(nodes()))) {
            unconnectedNode(true);
        }
        if (dice.chance(25)) {
            grow();
        }
        String clauses = clauses();
        List<Term> own = terms.subList(outerTerms, terms.size());
        if (dice.chance(50)) {
            return dice.oneOf("not ", "exists ") + clauses;
        }
        if (own.isEmpty() || dice.chance(50)) {
            String counted = nodes.size() > outerNodes && dice.chance(25) ? "(" + nodes().getLast() + ")" : "";
            return "count" + counted + " " + clauses + expressions.comparison()
                    + dice.oneOf("0", "1", "1", "2", "3", "1.5");
        }
        Term aggregate = expressions.aggregate(own, false);
        return aggregate.text() + " " + clauses + expressions.comparison() + expressions.constantLike(aggregate);
    }

    private void bind(String node) {
        Table table = nodes.get(node);
        List<Term> properties = Term.allOf("", List.of(table)).stream()
                .filter(term -> !term.field().startsWith("@") && term.type().dimension() == 0)
                .toList();
        String fields = dice.some(properties, 0, dice.chance(30) ? 2 : 0).stream()
                .map(term -> term.field() + ": "
                        + expressions.exactly(
                                expressions.sample(term), Type.of(term.type().scalar())))
                .collect(Collectors.joining(", "));
        patterns.add(node + ": " + table.name() + (fields.isEmpty() ? "" : " { " + fields + " }"));
        declared.add(node);
    }

    /** Fails if no edge type touches the node. */
    private boolean traverse(String near) {
        String nearType = nodes.get(near).name();
        List<Table> touching = schema.edges().stream()
                .filter(edge -> edge.from().equals(nearType) || edge.to().equals(nearType))
                .toList();
        if (touching.isEmpty()) {
            return false;
        }
        Table edge = dice.pick(touching);
        Table farType = schema.table(edge.from().equals(nearType) ? edge.to() : edge.from());
        String far = farEnd(farType);
        boolean sameType = edge.from().equals(edge.to());
        boolean typed = declared.contains(near) || declared.contains(far);
        boolean nearIsLeft = (sameType || typed) ? dice.chance(50) : edge.from().equals(nearType);

        List<Table> parallel = schema.edges().stream()
                .filter(other -> other.joins(nearType, farType.name()))
                .toList();
        boolean wildcard = declared.contains(near) && declared.contains(far) && dice.chance(30);
        List<Table> members = List.of(edge);
        if (wildcard || ((typed || sameType) && dice.chance(30))) {
            members = wildcard ? parallel : dice.some(parallel, 2, 3);
        }
        String labels = wildcard ? "*" : members.stream().map(this::label).collect(Collectors.joining(" | "));
        if (sameType && dice.chance(30)) {
            labels = "<" + labels + ">";
        } else if (!wildcard && members.size() > 1) {
            labels = "(" + labels + ")";
        }
        if (dice.chance(35)) {
            String variable = newName();
            terms.addAll(Term.allOf(variable + ".", members));
            labels = variable + ":" + labels;
        } else if (dice.chance(sameType ? 50 : 5)) {
            int min = sameType ? dice.pick(List.of(1, 1, 2, 3)) : 1;
            labels += "{" + min + "," + (dice.chance(25) ? "" : min + dice.between(0, 2)) + "}";
        }
        patterns.add(nearIsLeft ? near + " " + labels + " " + far : far + " " + labels + " " + near);
        return true;
    }

    private String label(Table edge) {
        return dice.chance(10) ? '"' + edge.name() + '"' : edge.label();
    }

    private String farEnd(Table table) {
        List<String> known =
                nodes().stream().filter(node -> nodes.get(node).equals(table)).toList();
        if (!known.isEmpty() && dice.chance(18)) {
            return dice.pick(known);
        }
        if (dice.chance(15)) {
            return "$_";
        }
        String node = newNode(table);
        if (dice.chance(30)) {
            bind(node);
        }
        return node;
    }

    private String newNode(Table table) {
        String name = newName();
        nodes.put(name, table);
        terms.addAll(Term.allOf(name + ".", List.of(table)));
        return name;
    }

    /** Random, because ties break in the order of the names. */
    private String newName() {
        String name = "$" + (char) dice.between('a', 'z');
        return names.add(name) ? name : newName();
    }
}
