package omnigraph.graph.exec;

import java.util.List;
import java.util.Objects;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Slot;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.compiler.type.Values;
import omnigraph.graph.index.ValueOrder;
import omnigraph.planner.Bindings;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.DoubleColumn;
import omnigraph.storage.column.LongColumn;
import org.jspecify.annotations.Nullable;

/** Compiles expressions. */
final class Evaluators {
    private Evaluators() {}

    static List<Recipe<Evaluator>> values(List<Expr> expressions) {
        return expressions.stream().map(Evaluators::value).toList();
    }

    static Recipe<Evaluator> value(Expr expression) {
        return switch (expression) {
            case Expr.Literal(var value, var type) -> {
                Evaluator shared = constant(value, type);
                yield _ -> shared;
            }
            case Expr.Parameter _, Expr.Now _ -> constant(expression);
            case Expr.Convert convert -> Bindings.usedBy(convert).isEmpty() ? constant(convert) : convert(convert);
            case Slot slot -> _ -> batch -> View.dense(batch.slot(slot.id()));
            case Expr.Field field -> field(field);
            case Expr.TypeName(var variable) -> execution -> new MixedEdges(execution, variable).typeName();
            case Expr.Identity(var variable) -> _ -> identity(variable);
            case Expr.Predicate predicate -> {
                Recipe<Condition> condition = condition(predicate);
                yield execution -> Logic.asValue(condition.create(execution));
            }
        };
    }

    static Recipe<Condition> condition(Expr expression) {
        if (!(expression instanceof Expr.Predicate predicate)) {
            Recipe<Evaluator> flag = value(expression);
            return execution -> new Logic.IsTrue(execution, flag.create(execution));
        }
        return switch (predicate) {
            case Expr.Compare(var operator, var left, var right) -> {
                ValueOrder order = ValueOrder.of(left.type(), right.type());
                yield relating(left, right, (run, a, b) -> new Comparison(run, a, b, operator, order));
            }
            case Expr.Member(var element, var list) -> {
                boolean mixed = (element.type() == Scalar.U64) != list.type().equals(new ValueType.ListOf(Scalar.U64));
                yield Bindings.usedBy(list).isEmpty()
                        ? relating(element, list, (run, a, b) -> new Membership.InConstant(run, a, b, mixed))
                        : relating(element, list, (run, a, b) -> new Membership.InEachList(run, a, b, mixed));
            }
            case Expr.Contains(var text, var part) -> relating(text, part, TextTests.Contains::new);
            case Expr.StartsWith(var text, var prefix) -> relating(text, prefix, TextTests.StartsWith::new);
            case Expr.IsNull(var operand) -> {
                Recipe<Evaluator> value = value(operand);
                yield execution -> new Logic.IsNull(execution, value.create(execution));
            }
            case Expr.Not(var operand) -> {
                Recipe<Condition> inner = condition(operand);
                yield execution -> new Logic.Not(execution, inner.create(execution));
            }
            case Expr.And(var operands) -> junction(operands, Condition.TRUE);
            case Expr.Or(var operands) -> junction(operands, Condition.FALSE);
            case Expr.TextMatch filter -> execution -> new TextFilter(execution, filter);
        };
    }

    private interface Relating {
        Condition create(Execution execution, Evaluator left, Evaluator right);
    }

    private static Recipe<Condition> relating(Expr left, Expr right, Relating test) {
        Recipe<Evaluator> first = value(left);
        Recipe<Evaluator> second = value(right);
        return execution -> test.create(execution, first.create(execution), second.create(execution));
    }

    private static Recipe<Condition> junction(List<Expr> operands, byte neutral) {
        List<Recipe<Condition>> recipes =
                operands.stream().map(Evaluators::condition).toList();
        return execution -> new Logic.Junction(
                execution, recipes.stream().map(each -> each.create(execution)).toList(), neutral);
    }

    private static Recipe<Evaluator> constant(Expr expression) {
        ValueType type = expression.type();
        return execution -> constant(execution.constant(expression), type);
    }

    private static Evaluator constant(@Nullable Object value, ValueType type) {
        Column column = Column.of(type, 1);
        column.add(value);
        View view = View.constant(column);
        return _ -> view;
    }

    private static Recipe<Evaluator> field(Expr.Field field) {
        Variable variable = field.variable();
        List<Property> columns = variable.types().stream()
                .map(type -> Objects.requireNonNull(type.column(field.name())))
                .toList();
        if (columns.size() > 1) {
            return execution -> new MixedEdges(execution, variable).field(columns, field.type());
        }
        EntityType type = variable.types().getFirst();
        Property column = columns.getFirst();
        return execution -> new FieldReader(execution, execution.reader(type), variable.id(), column);
    }

    private static Evaluator identity(Variable variable) {
        LongColumn numbers = (LongColumn) Column.of(Scalar.I64, 0);
        return batch -> {
            int[] rows = batch.entities(variable.id());
            numbers.clear();
            for (int i = 0; i < batch.size(); i++) {
                numbers.addLong(rows[i]);
            }
            return View.dense(numbers);
        };
    }

    private static Recipe<Evaluator> convert(Expr.Convert convert) {
        Recipe<Evaluator> operand = value(convert.operand());
        ValueType from = convert.operand().type();
        return execution -> {
            Evaluator input = operand.create(execution);
            Column out = Column.of(convert.type(), 0);
            return batch -> {
                View in = input.evaluate(batch);
                out.clear();
                for (int i = 0; i < batch.size(); i++) {
                    if (in.isNull(i)) {
                        out.add(null);
                    } else if (out.type() == Scalar.F64 && in.column() instanceof LongColumn longs) {
                        ((DoubleColumn) out).addDouble(toDouble(longs.values()[in.at(i)], from == Scalar.U64));
                    } else {
                        out.add(Values.convert(Objects.requireNonNull(in.get(i)), from, out.type()));
                    }
                }
                return View.dense(out);
            };
        };
    }

    private static double toDouble(long value, boolean unsigned) {
        // Halving keeps the lowest bit, so that the one rounding still goes the right way.
        return unsigned && value < 0 ? (double) (value >>> 1 | (value & 1)) * 2 : (double) value;
    }
}
