package omnigraph.compiler.lint;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Expressions;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Query.Output;
import omnigraph.compiler.ir.Query.Write;
import omnigraph.compiler.ir.Ranking;
import omnigraph.compiler.ir.Relation;
import omnigraph.compiler.lint.LintReport.Field;
import omnigraph.compiler.lint.LintReport.Kind;
import omnigraph.compiler.lint.LintReport.QuerySummary;
import omnigraph.compiler.lint.LintReport.Use;
import omnigraph.compiler.syntax.QueryDecl;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;

/** Walks one query's IR for its result shape and for what it touches. */
final class Summaries {
    private static final Comparator<EntityType> NODES_FIRST =
            Comparator.comparing(EntityType::kind).reversed().thenComparing(EntityType::name);

    private final Map<EntityType, Set<String>> reads = new TreeMap<>(NODES_FIRST);
    private final Map<EntityType, Set<String>> writes = new TreeMap<>(NODES_FIRST);

    private Summaries() {}

    static QuerySummary of(Catalog catalog, QueryDecl declaration, Query query) {
        var walk = new Summaries();
        List<Field> columns = switch (query) {
            case Query.Read read -> {
                walk.read(read.rows());
                yield read.outputs().stream().map(walk::column).toList();
            }
            case Query.Mutation mutation -> {
                mutation.writes().forEach(write -> walk.write(write, catalog));
                yield List.of();
            }
        };
        return new QuerySummary(
                query.name(),
                query instanceof Query.Read ? Kind.READ : Kind.MUTATION,
                declaration.description(),
                declaration.instruction(),
                query.parameters().stream()
                        .map(parameter -> field(parameter.name(), parameter.type(), parameter.nullable()))
                        .toList(),
                columns,
                uses(walk.reads),
                uses(walk.writes));
    }

    private Field column(Output output) {
        return switch (output) {
            case Output.Value(var name, var value) -> {
                read(value);
                yield field(name, value.type(), Expressions.isNullable(value));
            }
            case Output.Node(var name, var node) -> {
                EntityType type = node.types().getFirst();
                List<Property> members = type.columns().stream()
                        .filter(column ->
                                column.type() != Scalar.BLOB && !(column.type() instanceof ValueType.VectorOf))
                        .toList();
                touch(reads, type, members.stream());
                yield new Field(
                        name,
                        type.name(),
                        false,
                        members.stream()
                                .map(member -> field(member.name(), member.type(), member.nullable()))
                                .toList());
            }
        };
    }

    private void write(Write write, Catalog catalog) {
        switch (write) {
            // An insert may replace an entity, and so clear the properties that it leaves out.
            case Write.Insert insert -> touch(writes, insert.type(), insert.type().properties().stream());
            case Write.Update(var rows, var target, var assignments) -> {
                read(rows);
                touch(writes, target.types().getFirst(), assignments.stream().map(Query.Assignment::column));
            }
            case Write.Delete(var rows, var target) -> {
                read(rows);
                EntityType type = target.types().getFirst();
                Stream<? extends EntityType> incident = catalog.edges().stream()
                        .filter(edge ->
                                edge.source().id() == type.id() || edge.target().id() == type.id());
                Stream.concat(Stream.of(type), incident)
                        .forEach(deleted -> touch(writes, deleted, deleted.properties().stream()));
            }
        }
    }

    private void read(Relation relation) {
        switch (relation) {
            case Relation.Pattern(var nodes, var traversals) -> {
                nodes.forEach(node -> touch(reads, node.types().getFirst(), Stream.empty()));
                traversals.forEach(
                        traversal -> traversal.steps().forEach(step -> touch(reads, step.type(), Stream.empty())));
            }
            case Relation.Edges(var edge) -> touch(reads, edge.types().getFirst(), Stream.empty());
            case Relation.Filter(var input, var predicate) -> {
                read(input);
                read(predicate);
            }
            case Relation.Apply apply -> {
                read(apply.input());
                read(apply.subquery());
            }
            case Relation.Aggregate aggregate -> {
                read(aggregate.input());
                aggregate.valueKeys().forEach(key -> read(key.value()));
                aggregate.aggregations().stream()
                        .flatMap(aggregation -> Stream.ofNullable(aggregation.argument()))
                        .forEach(this::read);
            }
            case Relation.Rank rank -> {
                read(rank.input());
                read(rank.ranking());
            }
            case Relation.Sort(var input, var keys) -> {
                read(input);
                keys.forEach(key -> read(key.value()));
            }
            case Relation.Limit limit -> read(limit.input());
        }
    }

    private void read(Ranking ranking) {
        switch (ranking) {
            case Ranking.Nearest nearest -> read(nearest.field());
            case Ranking.Bm25 bm25 -> read(bm25.field());
            case Ranking.Fusion fusion -> {
                read(fusion.first());
                read(fusion.second());
            }
        }
    }

    private void read(Expr expr) {
        if (expr instanceof Expr.Field field) {
            field.variable().types().forEach(type -> touch(reads, type, Stream.ofNullable(type.column(field.name()))));
        }
        Expressions.operands(expr).forEach(this::read);
    }

    private static void touch(Map<EntityType, Set<String>> uses, EntityType type, Stream<Property> columns) {
        columns.map(Property::name).forEach(uses.computeIfAbsent(type, _ -> new TreeSet<>())::add);
    }

    private static List<Use> uses(Map<EntityType, Set<String>> uses) {
        return uses.entrySet().stream()
                .map(use -> new Use(use.getKey().kind(), use.getKey().name(), List.copyOf(use.getValue())))
                .toList();
    }

    private static Field field(String name, ValueType type, boolean nullable) {
        return new Field(name, type.toString(), nullable, List.of());
    }
}
