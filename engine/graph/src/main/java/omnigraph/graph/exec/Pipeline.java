package omnigraph.graph.exec;

import java.util.List;
import java.util.function.UnaryOperator;
import omnigraph.compiler.ir.Relation.SortKey;
import omnigraph.compiler.ir.Variable;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableReader;
import omnigraph.planner.Costs;
import omnigraph.planner.Operation;
import omnigraph.planner.Plan;

/** A plan, compiled. Immutable: each run gets operators of its own. */
final class Pipeline {
    private final Layout outer;
    /** Each puts a new operator after the one that it is given. */
    private final List<UnaryOperator<Operator>> stages;

    Pipeline(Plan plan) {
        outer = new Layout(plan.outer());
        stages = plan.stages().stream().map(Pipeline::compile).toList();
    }

    Operator open(Execution execution) {
        return after(start(execution));
    }

    Start start(Execution execution) {
        return new Start(execution, outer);
    }

    Operator after(Start start) {
        Operator last = start;
        for (int i = 0; i < stages.size(); i++) {
            last = stages.get(i).apply(last);
        }
        return last;
    }

    private static UnaryOperator<Operator> compile(Plan.Stage stage) {
        Operation operation = stage.operation();
        Layout layout = new Layout(stage.keeps(), operation.binds());
        return switch (operation) {
            case Operation.Scan(var variable) ->
                fanOut(
                        layout,
                        variable,
                        run -> new ScanFinder(reader(run, variable).table()));
            case Operation.Lookup(var variable, var columns, var keys) -> {
                var values = Evaluators.values(keys);
                yield fanOut(
                        layout,
                        variable,
                        run -> new LookupFinder(run, reader(run, variable), columns, Evaluator.createAll(values, run)));
            }
            case Operation.Range range -> fanOut(layout, range.variable(), range(range));
            case Operation.Search(var filter) ->
                fanOut(layout, filter.field().variable(), run -> new TextFilter(run, filter));
            case Operation.Rank(var choice) -> {
                Recipe<Chooser> chooser = Chooser.compile(choice);
                yield input -> new Rank(input.execution, layout, choice, chooser.create(input.execution));
            }
            case Operation.Score(var choice) -> {
                Recipe<Chooser> chooser = Chooser.compile(choice);
                yield input -> new Score(input, layout, choice, chooser.create(input.execution));
            }
            case Operation.Join join -> fanOut(layout, join.variable(), join(join));
            case Operation.Endpoint endpoint -> fanOut(layout, endpoint.node(), run -> endpoint(run, endpoint));
            case Operation.Expand(var path) -> input -> Walks.expand(input, layout, path);
            case Operation.Connect(var path) -> input -> Walks.connect(input, layout, path);
            case Operation.CountNeighbours(var path, long enough) -> input -> Walks.count(input, layout, path, enough);
            case Operation.CountEntities(var variable) ->
                input -> {
                    Table table = reader(input.execution, variable).table();
                    return new Weigh(input, layout, (_, _) -> table.liveRows());
                };
            case Operation.Collapse(var variable) -> {
                Layout merged = new Layout(operation.reads(), operation.reads());
                yield input -> new Collapse(input, merged, variable.id());
            }
            case Operation.Filter(var predicate) -> {
                Recipe<Condition> condition = Evaluators.condition(predicate);
                yield input -> new Filter(input, layout, condition.create(input.execution));
            }
            case Operation.Apply(var subquery, var kind) -> {
                Pipeline inner = new Pipeline(subquery);
                int[] slots = subquery.gives().slotIds();
                yield input -> new Apply(input, layout, inner, kind, slots);
            }
            case Operation.Aggregate aggregate -> {
                Aggregate.Compiled compiled = Aggregate.Compiled.of(aggregate);
                yield input -> new Aggregate(input, compiled);
            }
            case Operation.Sort(var keys, long limit) -> {
                Layout kept = new Layout(stage.keeps().plus(operation.reads()));
                var values = Evaluators.values(keys.stream().map(SortKey::value).toList());
                yield input -> new Sort(input, kept, keys, Evaluator.createAll(values, input.execution), limit);
            }
            case Operation.Limit(long rows) -> input -> new Limit(input, rows);
        };
    }

    private static UnaryOperator<Operator> fanOut(Layout layout, Variable variable, Recipe<Finder> finder) {
        return input -> new FanOut(input, layout, variable.id(), finder.create(input.execution));
    }

    private static Recipe<Finder> range(Operation.Range range) {
        var values = Evaluators.values(
                range.bounds().stream().map(Operation.Bound::value).toList());
        return run -> new RangeFinder(
                run, reader(run, range.variable()), range.column(), range.bounds(), Evaluator.createAll(values, run));
    }

    private static Recipe<Finder> join(Operation.Join join) {
        Pipeline build = new Pipeline(join.build());
        var buildKeys = Evaluators.values(join.buildKeys());
        var probeKeys = Evaluators.values(join.probeKeys());
        return run -> new JoinFinder(
                build.open(run),
                join.variable().id(),
                Evaluator.createAll(buildKeys, run),
                Evaluator.createAll(probeKeys, run));
    }

    private static Finder endpoint(Execution execution, Operation.Endpoint endpoint) {
        TableReader edges = reader(execution, endpoint.edge());
        TableReader nodes = reader(execution, endpoint.node());
        return (batch, row, _, out) -> {
            execution.work(Costs.SEEK);
            int node = nodes.find(
                    edges.key(endpoint.end(), batch.entities(endpoint.edge().id())[row]));
            if (node != Table.NO_ROW) {
                out.add(node);
            }
            return false;
        };
    }

    private static TableReader reader(Execution execution, Variable variable) {
        return execution.reader(variable.types().getFirst());
    }
}
