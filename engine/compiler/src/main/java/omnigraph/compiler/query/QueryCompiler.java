package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.MISPLACED_STATEMENT;
import static omnigraph.compiler.error.DiagnosticCode.REFUSED_BODY;

import java.util.List;
import java.util.Optional;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.error.Suggestions;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Request;
import omnigraph.compiler.ir.Statement;
import omnigraph.compiler.syntax.QueryDecl;
import omnigraph.compiler.syntax.QueryFile;
import omnigraph.compiler.syntax.Source;
import omnigraph.compiler.type.Values;
import org.jspecify.annotations.Nullable;

/** Compiles one query or statement of a file. The others are parsed, but not checked. */
public final class QueryCompiler {
    private QueryCompiler() {}

    /** The settings of the file, and its statement or the query called {@code name}. A lone query needs no name. */
    public static Request request(Catalog catalog, String text, @Nullable String name) {
        var source = new Source(text);
        QueryFile file = QueryFile.parse(source);
        var statements = new Statements(catalog, source);
        Settings settings = Settings.of(file.settings(), source);
        if (file.statement() instanceof QueryFile.StatementDecl.Explain explain) {
            select(List.of(explain.query()), name, source);
        }
        Statement statement = file.statement() != null
                ? statements.check(file.statement())
                : statements.check(select(file.queries(), name, source));
        return new Request(settings.values(), settings.resets(), statement);
    }

    /** The file's statement, if it is about branches or commits, which needs no schema. Empty too if it does not parse. */
    public static Optional<Statement.History> history(String text) {
        var source = new Source(text);
        QueryFile file;
        try {
            file = QueryFile.parse(source);
        } catch (GraphException _) {
            return Optional.empty();
        }
        if (file.statement() instanceof QueryFile.StatementDecl.History(var history, var _)) {
            var _ = Settings.of(file.settings(), source);
            return Optional.of(history);
        }
        return Optional.empty();
    }

    /** As {@link #request}, for a caller that runs only plain reads and mutations. */
    public static Query compile(Catalog catalog, String text, @Nullable String name) {
        if (request(catalog, text, name).statement() instanceof Statement.Run(var query)) {
            return query;
        }
        throw new Source(text).error(MISPLACED_STATEMENT, 0, "only a plain read or mutation can run here");
    }

    private static QueryDecl select(List<QueryDecl> queries, @Nullable String name, Source source) {
        if (queries.isEmpty()) {
            throw source.error(REFUSED_BODY, 0, "there is no query or statement to run");
        }
        if (name == null) {
            if (queries.size() > 1) {
                throw GraphException.invalidInput("the file has %s queries, so name the one to run, such as `%s`"
                        .formatted(queries.size(), queries.getFirst().name()));
            }
            return queries.getFirst();
        }
        for (QueryDecl query : queries) {
            if (query.name().is(name)) {
                return query;
            }
        }
        String closest = Suggestions.didYouMean(
                name, queries.stream().map(query -> query.name().text()));
        throw GraphException.invalidInput(
                "the file has no query " + Values.describe(name) + (closest == null ? "" : "; " + closest));
    }
}
