package omnigraph.graph.reference;

import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import omnigraph.graph.reference.Syntax.Aggregate;
import omnigraph.graph.reference.Syntax.Binding;
import omnigraph.graph.reference.Syntax.Block;
import omnigraph.graph.reference.Syntax.Call;
import omnigraph.graph.reference.Syntax.Clause;
import omnigraph.graph.reference.Syntax.Delete;
import omnigraph.graph.reference.Syntax.Expr;
import omnigraph.graph.reference.Syntax.Field;
import omnigraph.graph.reference.Syntax.Filter;
import omnigraph.graph.reference.Syntax.Insert;
import omnigraph.graph.reference.Syntax.Item;
import omnigraph.graph.reference.Syntax.Literal;
import omnigraph.graph.reference.Syntax.Mutation;
import omnigraph.graph.reference.Syntax.Parameter;
import omnigraph.graph.reference.Syntax.Query;
import omnigraph.graph.reference.Syntax.Read;
import omnigraph.graph.reference.Syntax.SortKey;
import omnigraph.graph.reference.Syntax.Traversal;
import omnigraph.graph.reference.Syntax.Update;
import omnigraph.graph.reference.Syntax.Variable;
import omnigraph.graph.reference.Syntax.Write;

/** Reads the queries of a {@code .gq} file by recursive descent. */
final class Parser {
    private static final Set<String> AGGREGATES = Set.of("count", "sum", "avg", "min", "max");
    private static final Set<String> TESTS = Set.of("=", "!=", "<", "<=", ">", ">=", "contains", "starts_with", "in");
    private static final Aggregate COUNT_ROWS = new Aggregate("count", false, new Literal(true));

    private final Tokens tokens;
    private Map<String, Type> parameters = Map.of();
    private int anonymous;

    private Parser(String source) {
        tokens = new Tokens(source);
    }

    static List<Query> parse(String source) {
        Parser parser = new Parser(source);
        List<Query> queries = new ArrayList<>();
        while (!parser.tokens.atEnd()) {
            queries.add(parser.query());
        }
        return queries;
    }

    private Query query() {
        tokens.expect("query");
        String name = tokens.next();
        tokens.expect("(");
        parameters = pairs(")", () -> Type.parse(tokens));
        tokens.skipAnnotations();
        tokens.expect("{");
        if (!tokens.accept("match")) {
            return new Mutation(name, parameters, tokens.until("}", this::write));
        }
        List<Clause> match = clauses();
        tokens.expect("return");
        boolean distinct = tokens.accept("distinct");
        tokens.expect("{");
        List<Item> items = tokens.until("}", this::item);
        List<SortKey> order = tokens.accept("order", "{") ? tokens.until("}", this::key) : List.of();
        int limit = tokens.accept("limit") ? Integer.parseInt(tokens.next()) : Integer.MAX_VALUE;
        tokens.expect("}");
        return new Read(name, parameters, match, distinct, items, order, limit);
    }

    private Write write() {
        String verb = tokens.next();
        String table = tokens.next();
        tokens.accept("set");
        Map<String, Expr> fields = fields();
        if (verb.equals("insert")) {
            return new Insert(table, fields);
        }
        tokens.expect("where");
        return verb.equals("update") ? new Update(table, fields, expr()) : new Delete(table, expr());
    }

    private Map<String, Expr> fields() {
        return tokens.accept("{") ? pairs("}", this::expr) : Map.of();
    }

    private <T> Map<String, T> pairs(String close, Supplier<T> value) {
        Map<String, T> pairs = new LinkedHashMap<>();
        tokens.until(close, () -> {
            String name = tokens.next();
            tokens.expect(":");
            return pairs.put(name, value.get());
        });
        return pairs;
    }

    private Item item() {
        Expr expr = expr();
        return new Item(tokens.accept("as") ? tokens.next() : columnOf(expr), expr);
    }

    private static String columnOf(Expr expr) {
        return switch (expr) {
            case Field(String variable, String name) -> variable.substring(1) + "." + name;
            case Variable(String name) -> name.substring(1);
            case Parameter(String name) -> name.substring(1);
            case Literal _ -> "literal";
            case Aggregate aggregate -> columnOf(aggregate.argument());
            case Call call -> throw new IllegalArgumentException(call + " needs an alias");
        };
    }

    private SortKey key() {
        Expr expr = expr();
        tokens.accept("asc");
        return new SortKey(expr, tokens.accept("desc"));
    }

    private List<Clause> clauses() {
        tokens.expect("{");
        return tokens.until("}", this::clause);
    }

    private Clause clause() {
        String first = tokens.peek(0);
        String second = tokens.peek(1);
        if (second.equals("{") && (tokens.accept("not") || tokens.accept("exists"))) {
            return new Block(clauses(), new Call(first.equals("not") ? "=" : ">", COUNT_ROWS, new Literal(0L)));
        }
        if (AGGREGATES.contains(first)) {
            Expr aggregate = tokens.accept("count", "{") ? null : atom();
            List<Clause> clauses = aggregate == null ? tokens.until("}", this::clause) : clauses();
            return new Block(clauses, new Call(tokens.next(), aggregate == null ? COUNT_ROWS : aggregate, atom()));
        }
        if (!first.startsWith("$") || parameters.containsKey(first) || second.equals(".")) {
            return new Filter(expr());
        }
        String variable = variable();
        return tokens.accept(":") ? new Binding(variable, tokens.next(), fields()) : traversal(variable);
    }

    private Traversal traversal(String left) {
        String edge = null;
        if (tokens.peek(1).equals(":")) {
            edge = variable();
            tokens.expect(":");
        }
        boolean undirected = tokens.accept("<");
        List<String> labels = new ArrayList<>(
                undirected || tokens.accept("(")
                        ? tokens.until(undirected ? ">" : ")", tokens::text)
                        : List.of(tokens.text()));
        labels.removeAll(List.of("|", "*"));
        List<Integer> hops =
                tokens.accept("{") ? tokens.until("}", () -> Integer.valueOf(tokens.next())) : List.of(1, 1);
        int max = hops.size() == 2 ? hops.getLast() : Integer.MAX_VALUE;
        return new Traversal(left, edge, labels, undirected, hops.getFirst(), max, variable());
    }

    /** An anonymous variable gets a name that sorts after every written one. */
    private String variable() {
        String name = tokens.next();
        return name.equals("$_") ? "~" + anonymous++ : name;
    }

    private Expr expr() {
        Expr left = conjunction();
        return tokens.accept("or") ? new Call("or", left, expr()) : left;
    }

    private Expr conjunction() {
        Expr left = negation();
        return tokens.accept("and") ? new Call("and", left, conjunction()) : left;
    }

    private Expr negation() {
        if (tokens.accept("not")) {
            return new Call("not", negation());
        }
        Expr left = atom();
        if (tokens.accept("is", "null")) {
            return new Call("is null", left);
        }
        if (tokens.accept("is", "not", "null")) {
            return new Call("not", new Call("is null", left));
        }
        return TESTS.contains(tokens.peek(0)) ? new Call(tokens.next(), left, atom()) : left;
    }

    private Expr atom() {
        String word = tokens.peek(0);
        if (tokens.accept("(")) {
            return tokens.until(")", this::expr).getFirst();
        }
        if (word.matches("(?s)[-\\d\"\\[].*|true|false|date|datetime")) {
            return new Literal(literal());
        }
        tokens.next();
        if (parameters.containsKey(word)) {
            return new Parameter(word);
        }
        if (word.startsWith("$")) {
            return tokens.accept(".") ? new Field(word, tokens.next()) : new Variable(word);
        }
        if (!tokens.accept("(")) {
            return new Field(Field.BARE, word);
        }
        boolean distinct = tokens.accept("distinct");
        List<Expr> operands = tokens.until(")", this::expr);
        return AGGREGATES.contains(word)
                ? new Aggregate(word, distinct, operands.getFirst())
                : new Call(word, operands);
    }

    private Object literal() {
        if (tokens.peek(0).startsWith("\"")) {
            return tokens.text();
        }
        String word = tokens.next();
        return switch (word) {
            case "[" -> tokens.until("]", this::literal);
            case "true", "false" -> Boolean.valueOf(word);
            case "date" -> LocalDate.parse(argument());
            case "datetime" -> Instant.parse(argument());
            default -> word.matches("-?\\d+") ? (Object) Long.valueOf(word) : (Object) Double.valueOf(word);
        };
    }

    private String argument() {
        tokens.expect("(");
        return tokens.until(")", tokens::text).getFirst();
    }
}
