package omnigraph.cluster;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.query.Statements;
import omnigraph.compiler.syntax.QueryDecl;
import omnigraph.compiler.syntax.QueryFile;
import omnigraph.compiler.syntax.Source;
import org.jspecify.annotations.Nullable;

/** A query that callers run by name. {@code source} is the whole of its file. */
public record StoredQuery(
        String name,
        String source,
        @Nullable String description,
        @Nullable String instruction,
        boolean mutation,
        List<Expr.Parameter> parameters) {
    static List<QueryDecl> declaredIn(Source source) {
        QueryFile file = QueryFile.parse(source);
        if (file.statement() != null) {
            throw GraphException.invalidInput("only queries can be stored, and this is a statement");
        }
        return file.queries();
    }

    /** Parses each file once, however many queries it has. */
    static final class Compiler {
        private final Catalog catalog;
        private final Function<String, String> sources;
        private final Map<String, Parsed> files = new HashMap<>();

        private record Parsed(String text, Source source, List<QueryDecl> queries) {}

        /** {@code sources} gives the text that has a digest. */
        Compiler(Catalog catalog, Function<String, String> sources) {
            this.catalog = catalog;
            this.sources = sources;
        }

        StoredQuery compile(String name, String digest) {
            Parsed file = files.computeIfAbsent(digest, this::parse);
            QueryDecl declared = file.queries.stream()
                    .filter(query -> query.name().is(name))
                    .findFirst()
                    .orElseThrow(() -> GraphException.invalidInput("the file has no query '" + name + "'"));
            Query query = new Statements(catalog, file.source).check(declared).query();
            return new StoredQuery(
                    name,
                    file.text,
                    declared.description(),
                    declared.instruction(),
                    query instanceof Query.Mutation,
                    query.parameters());
        }

        private Parsed parse(String digest) {
            String text = sources.apply(digest);
            var source = new Source(text);
            return new Parsed(text, source, declaredIn(source));
        }
    }
}
