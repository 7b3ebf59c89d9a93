package omnigraph.compiler.schema;

import static omnigraph.compiler.error.DiagnosticCode.BAD_CHECK;
import static omnigraph.compiler.error.DiagnosticCode.BAD_FIELD;
import static omnigraph.compiler.error.DiagnosticCode.BAD_INDEX;
import static omnigraph.compiler.error.DiagnosticCode.BAD_KEY;
import static omnigraph.compiler.error.DiagnosticCode.BAD_RANGE;
import static omnigraph.compiler.error.DiagnosticCode.BAD_UNIQUE;
import static omnigraph.compiler.error.Suggestions.didYouMean;

import com.google.re2j.PatternSyntaxException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import omnigraph.compiler.catalog.Constraints;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.error.DiagnosticCode;
import omnigraph.compiler.syntax.Name;
import omnigraph.compiler.syntax.SchemaFile;
import omnigraph.compiler.syntax.SchemaFile.Rule;
import omnigraph.compiler.syntax.SchemaFile.TypeDecl;
import omnigraph.compiler.syntax.Source;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import org.jspecify.annotations.Nullable;

/** Resolves the rules of one type against its columns. */
record ConstraintsBuilder(Source source, TypeDecl type, Map<String, Property> columns) {
    private static final Comparator<Property> NEW_KEY_ORDER = Comparator.<Property>comparingInt(
                    column -> Math.min(column.id(), Property.FIRST_DECLARED_ID))
            .thenComparing(Property::name);

    /** {@code keyOrder} is null while the type is being created. */
    Constraints build(List<Rule> rules, @Nullable List<Integer> keyOrder) {
        List<Property> key = List.of();
        Set<List<Property>> uniques = new LinkedHashSet<>();
        Set<List<Property>> indexes = new LinkedHashSet<>();
        List<Constraints.Range> ranges = new ArrayList<>();
        List<Constraints.Check> checks = new ArrayList<>();
        for (Rule rule : rules) {
            switch (rule) {
                case Rule.Key next -> key = key(next, key, keyOrder);
                case Rule.Unique(var fields) ->
                    uniques.add(fields(
                            fields,
                            BAD_UNIQUE,
                            "`@unique` takes scalars and enums, not Blobs",
                            column -> column.type().isComparable()));
                case Rule.Index(var fields) ->
                    indexes.add(fields(
                            fields, BAD_INDEX, "`@index` takes no Blob", column -> column.type() != Scalar.BLOB));
                case Rule.Range range -> ranges.add(range(range));
                case Rule.Check check -> checks.add(check(check));
            }
        }
        return new Constraints(
                key, List.copyOf(uniques), List.copyOf(indexes), List.copyOf(ranges), List.copyOf(checks));
    }

    private List<Property> key(Rule.Key rule, List<Property> earlier, @Nullable List<Integer> order) {
        List<Property> key = fields(
                        rule.fields(),
                        BAD_KEY,
                        "`@key` takes required scalars and enums, not Blobs",
                        column -> !column.nullable() && column.type().isComparable())
                .stream()
                .sorted(order == null ? NEW_KEY_ORDER : Comparator.comparingInt(column -> order.indexOf(column.id())))
                .toList();
        if (!earlier.isEmpty() && !earlier.equals(key)) {
            throw source.error(
                    BAD_KEY, rule.at(), type.name() + " already has a key", "list all its members in one `@key(a, b)`");
        }
        if (type instanceof SchemaFile.Edge && !(key.contains(Property.SOURCE) && key.contains(Property.TARGET))) {
            throw source.error(
                    BAD_KEY, rule.at(), "an edge's key includes both endpoints", "write `@key(@src, @dst, ...)`");
        }
        return key;
    }

    private Constraints.Range range(Rule.Range rule) {
        Property property = field(rule.field(), BAD_RANGE, "`@range` takes a number or a list of numbers", column -> {
            ValueType element = column.type() instanceof ValueType.ListOf list ? list.element() : column.type();
            return element instanceof Scalar scalar && scalar.isNumeric();
        });
        if (rule.min() == null && rule.max() == null) {
            throw source.error(BAD_RANGE, rule.field().at(), "`@range` needs at least one bound");
        }
        if (rule.min() != null && rule.max() != null && rule.min().compareTo(rule.max()) > 0) {
            throw source.error(BAD_RANGE, rule.field().at(), "the minimum of `@range` is above its maximum");
        }
        return new Constraints.Range(property, rule.min(), rule.max());
    }

    private Constraints.Check check(Rule.Check rule) {
        Property property = field(
                rule.field(),
                BAD_CHECK,
                "`@check` takes a String property",
                column -> column.type() == Scalar.STRING && !column.isSystem());
        try {
            return new Constraints.Check(property, rule.pattern(), RustRegex.compile(rule.pattern()));
        } catch (PatternSyntaxException e) {
            throw source.error(BAD_CHECK, rule.patternAt(), "bad pattern: " + e.getDescription());
        }
    }

    private List<Property> fields(List<Name> names, DiagnosticCode code, String rule, Predicate<Property> allowed) {
        Set<Property> fields = new LinkedHashSet<>();
        for (Name name : names) {
            if (!fields.add(field(name, code, rule, allowed))) {
                throw source.error(BAD_FIELD, name.at(), "`" + name + "` is listed twice");
            }
        }
        return List.copyOf(fields);
    }

    private Property field(Name name, DiagnosticCode code, String rule, Predicate<Property> allowed) {
        // Older schemas write the endpoints as `src` and `dst`.
        Property column = columns.getOrDefault(name.text(), columns.get("@" + name));
        if (column == null || column.equals(Property.ID)) {
            throw source.error(
                    BAD_FIELD,
                    name.at(),
                    type.name() + " has no property `" + name + "`",
                    didYouMean(name.text(), columns.keySet().stream().skip(1)));
        }
        if (!allowed.test(column)) {
            throw source.error(code, name.at(), "%s, but `%s` is %s".formatted(rule, name, column.spelledType()));
        }
        return column;
    }
}
