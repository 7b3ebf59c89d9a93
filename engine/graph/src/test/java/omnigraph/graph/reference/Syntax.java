package omnigraph.graph.reference;

import java.util.List;
import java.util.Map;

/** A query as it was written. Variables and parameters keep their {@code $}. */
interface Syntax {
    sealed interface Query {
        String name();

        Map<String, Type> parameters();
    }

    record Read(
            String name,
            Map<String, Type> parameters,
            List<Clause> match,
            boolean distinct,
            List<Item> items,
            List<SortKey> order,
            int limit)
            implements Query {}

    record Mutation(String name, Map<String, Type> parameters, List<Write> writes) implements Query {}

    record Item(String column, Expr expr) {}

    record SortKey(Expr expr, boolean descending) {}

    sealed interface Write {}

    record Insert(String table, Map<String, Expr> fields) implements Write {}

    record Update(String table, Map<String, Expr> fields, Expr where) implements Write {}

    record Delete(String table, Expr where) implements Write {}

    sealed interface Clause {}

    record Binding(String variable, String table, Map<String, Expr> fields) implements Clause {}

    /** No labels stand for {@code *}, and {@code edge} is null without an edge variable. */
    record Traversal(String left, String edge, List<String> labels, boolean undirected, int min, int max, String right)
            implements Clause {}

    record Filter(Expr condition) implements Clause {}

    /** {@code not} and {@code exists} are tests of the count. */
    record Block(List<Clause> clauses, Expr test) implements Clause {}

    sealed interface Expr {}

    record Literal(Object value) implements Expr {}

    record Parameter(String name) implements Expr {}

    record Variable(String name) implements Expr {}

    /** A property or a meta-field. A bare name, as in {@code where} and {@code order}, has the variable {@link #BARE}. */
    record Field(String variable, String name) implements Expr {
        static final String BARE = "";
    }

    /** An operator or a function that is not an aggregate. */
    record Call(String operator, List<Expr> operands) implements Expr {
        Call(String operator, Expr... operands) {
            this(operator, List.of(operands));
        }
    }

    record Aggregate(String function, boolean distinct, Expr argument) implements Expr {}
}
