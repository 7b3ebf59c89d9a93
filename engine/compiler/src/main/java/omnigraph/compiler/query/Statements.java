package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.ASSIGNED_TWICE;
import static omnigraph.compiler.error.DiagnosticCode.BAD_BASE_PARAMETER;
import static omnigraph.compiler.error.DiagnosticCode.REFUSED_BODY;
import static omnigraph.compiler.error.DiagnosticCode.UNKNOWN_LOAD_TYPE;
import static omnigraph.compiler.error.Suggestions.didYouMean;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Statement;
import omnigraph.compiler.ir.Statement.LoadCsv;
import omnigraph.compiler.syntax.Name;
import omnigraph.compiler.syntax.QueryDecl;
import omnigraph.compiler.syntax.QueryDecl.Staging;
import omnigraph.compiler.syntax.QueryFile.StatementDecl;
import omnigraph.compiler.syntax.Source;
import omnigraph.compiler.syntax.Term;
import omnigraph.compiler.type.Scalar;

/** Checks the queries and statements of one parsed file, each on its own. */
public record Statements(Catalog catalog, Source source) {

    public Statement check(QueryDecl query) {
        var context = new Context(catalog, source, query);
        Staging staging = query.staging();
        return switch (query.body()) {
            case QueryDecl.Read read -> {
                if (staging != null) {
                    throw source.error(REFUSED_BODY, staging.at(), "a read makes no commit");
                }
                yield new Statement.Run(new ReadChecker(context, read).check());
            }
            case QueryDecl.Mutation body -> {
                Query.Mutation mutation = new MutationChecker(context).check(body);
                yield staging == null ? new Statement.Run(mutation) : staged(mutation, staging, context);
            }
        };
    }

    public Statement check(StatementDecl statement) {
        return switch (statement) {
            case StatementDecl.Show(var setting, var _) -> new Statement.Show(Settings.oneOrAll(setting, source));
            case StatementDecl.Explain(var query, var at) -> {
                if (check(query) instanceof Statement.Run(Query.Read read)) {
                    yield new Statement.Explain(read);
                }
                throw source.error(REFUSED_BODY, at, "`explain` takes a read, not a mutation");
            }
            case StatementDecl.History(var history, var _) -> history;
            case StatementDecl.LoadCsv csv -> csv(csv);
        };
    }

    private Statement staged(Query.Mutation mutation, Staging staging, Context context) {
        if (!staging.unattached()) {
            return new Statement.Stage(mutation);
        }
        Term term = staging.base();
        if (term == null) {
            return new Statement.Branchless(mutation, null);
        }
        Expr base = term instanceof Term.Reference(var name, var _)
                ? context.parameter(name)
                : new ConstantChecker(context).check(term);
        if (base == null || base.type() != Scalar.STRING) {
            throw source.error(
                    BAD_BASE_PARAMETER, term.at(), "`on` takes a string, or a String parameter of this query");
        }
        return new Statement.Branchless(mutation, base);
    }

    private LoadCsv csv(StatementDecl.LoadCsv csv) {
        String name = csv.type().text();
        EntityType type = csv.edge() ? catalog.edge(name) : catalog.node(name);
        if (type == null) {
            List<? extends EntityType> known = csv.edge() ? catalog.edges() : catalog.nodes();
            throw source.error(
                    UNKNOWN_LOAD_TYPE,
                    csv.type().at(),
                    "unknown %s type `%s`".formatted(csv.edge() ? "edge" : "node", name),
                    didYouMean(name, known.stream().map(EntityType::name)));
        }
        if (!csv.header() && csv.columns().isEmpty()) {
            throw source.error(
                    REFUSED_BODY, csv.at(), "nothing names the file's columns", "add `header` or `columns (a, b)`");
        }
        List<String> columns = new ArrayList<>();
        for (Name column : csv.columns()) {
            if (column.is(LoadCsv.SKIP)) {
                columns.add(LoadCsv.SKIP);
                continue;
            }
            Property property = Columns.ofTarget(type, column, source);
            if (!property.type().isComparable()) {
                throw source.error(
                        REFUSED_BODY, column.at(), "CSV cannot hold `" + column + "`, which is " + property.type());
            }
            if (columns.contains(property.name())) {
                throw source.error(ASSIGNED_TWICE, column.at(), "`" + column + "` is listed twice");
            }
            columns.add(property.name());
        }
        int delimiter = csv.delimiter() == null ? ',' : delimiter(csv.delimiter());
        return new LoadCsv(csv.uri(), type, mode(csv.mode()), delimiter, csv.header(), List.copyOf(columns));
    }

    private LoadCsv.Mode mode(Name name) {
        for (LoadCsv.Mode mode : LoadCsv.Mode.values()) {
            if (name.is(mode.name().toLowerCase(Locale.ROOT))) {
                return mode;
            }
        }
        throw source.error(REFUSED_BODY, name.at(), "the modes are `append`, `merge`, `upsert` and `overwrite`");
    }

    private int delimiter(Name delimiter) {
        String text = delimiter.text();
        if (text.codePointCount(0, text.length()) != 1 || "\"\r\n".contains(text)) {
            throw source.error(
                    REFUSED_BODY, delimiter.at(), "a delimiter is one character, and not a quote or a line break");
        }
        return text.codePointAt(0);
    }
}
