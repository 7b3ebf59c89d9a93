package omnigraph.graph.exec;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Parameters;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Ranking;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.result.ResultColumn;
import omnigraph.graph.result.ResultShape;
import omnigraph.graph.result.Rows;
import omnigraph.graph.table.Tables;
import omnigraph.planner.Bindings;
import omnigraph.planner.Costs;
import omnigraph.planner.Explain;
import omnigraph.planner.Plan;
import omnigraph.planner.Planner;
import org.jspecify.annotations.Nullable;

/** A read, planned and compiled. Immutable. It can run against any tables of the catalog that it was checked with. */
public final class PreparedRead {
    private static final List<ResultColumn.Value> EXPLAIN_COLUMNS = List.of(
            new ResultColumn.Value("tree", Scalar.STRING),
            new ResultColumn.Value("depth", Scalar.I32),
            new ResultColumn.Value("node", Scalar.STRING),
            new ResultColumn.Value("detail", Scalar.STRING));

    private final Query.Read query;
    private final Plan plan;
    private final List<TableStatistics.Size> sizes;
    private final Pipeline pipeline;
    private final ResultShape shape;
    private final @Nullable RankedRead ranked;
    private final List<Recipe<Evaluator>> values;
    private final List<ValueType> types;

    private PreparedRead(Query.Read query, Tables tables) {
        this.query = query;
        List<Expr> returned = new ArrayList<>();
        List<ResultColumn> columns = new ArrayList<>();
        for (Query.Output output : query.outputs()) {
            switch (output) {
                case Query.Output.Value(var name, var value) -> {
                    returned.add(value);
                    columns.add(new ResultColumn.Value(name, value.type()));
                }
                case Query.Output.Node(var name, var node) -> {
                    List<Expr.Field> fields = fields(node);
                    returned.addAll(fields);
                    columns.add(new ResultColumn.Node(
                            name,
                            fields.stream()
                                    .map(field -> new ResultColumn.Value(field.name(), field.type()))
                                    .toList()));
                }
            }
        }
        TableStatistics statistics = new TableStatistics(tables);
        plan = Planner.plan(query.rows(), Bindings.usedBy(returned), statistics);
        sizes = statistics.sizes();
        pipeline = new Pipeline(plan);
        ranked = RankedRead.of(query);
        shape = new ResultShape(query.name(), columns, ranked == null ? null : ranked.exhaustive());
        values = Evaluators.values(returned);
        types = returned.stream().map(Expr::type).toList();
    }

    /** Chooses a plan for tables like these. It may block. */
    public static PreparedRead of(Query.Read query, Tables tables) {
        return new PreparedRead(query, tables);
    }

    private static List<Expr.Field> fields(Variable node) {
        return node.types().getFirst().columns().stream()
                .filter(column -> column.type() != Scalar.BLOB && !(column.type() instanceof ValueType.VectorOf))
                .map(column -> new Expr.Field(node, column.name(), column.type(), column.nullable()))
                .toList();
    }

    /** Whether the tables have grown or shrunk so much that another plan might be better. This one is still right. */
    public boolean isStale(Tables tables, Blocking blocking) {
        return TableStatistics.haveDrifted(sizes, tables, blocking);
    }

    /** Checks the parameters at once, and computes rows as they are pulled. */
    public Rows run(Tables tables, Map<String, ?> parameters, QueryControl control, boolean exactSearch) {
        Execution execution = new Execution(
                tables, Parameters.bind(query.parameters(), parameters), System.currentTimeMillis(), control);
        if (exactSearch) {
            execution.requireExactSearch();
        }
        execution.expect(plan.cost() + plan.rows() * types.size() * Costs.OUTPUT);
        Operator rows = pipeline.open(execution);
        return new Rows(shape, new Projection(rows, shape, Evaluator.createAll(values, execution), types));
    }

    public Rows explain(Tables tables, QueryControl control, boolean exactSearch) {
        List<Explain.Line> lines = new ArrayList<>(Explain.of(query.rows(), plan));
        Execution execution = new Execution(tables, new Object[0], 0, control);
        for (Ranking.Nearest nearest : ranked == null ? List.<Ranking.Nearest>of() : ranked.vectorSearches()) {
            String how = exactSearch
                    ? "exact, as vector_search asks"
                    : Arms.vectors(nearest, execution).describe();
            String property = nearest.variable().types().getFirst().name() + "."
                    + nearest.field().name();
            lines.add(new Explain.Line("plan", null, "Vectors", property + ": " + how));
        }
        return Rows.of(
                query.name(),
                EXPLAIN_COLUMNS,
                lines.stream().map(PreparedRead::row).toList());
    }

    private static @Nullable Object[] row(Explain.Line line) {
        Integer depth = line.depth();
        return new @Nullable Object[] {
            line.tree(), depth == null ? null : (Object) depth.longValue(), line.node(), line.detail()
        };
    }
}
