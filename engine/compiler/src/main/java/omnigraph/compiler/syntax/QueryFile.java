package omnigraph.compiler.syntax;

import java.util.List;
import omnigraph.compiler.ir.Statement;
import omnigraph.compiler.syntax.Term.Constant;
import org.jspecify.annotations.Nullable;

/** A {@code .gq} file as it was written. It has queries or a statement, never both. */
public record QueryFile(
        List<SettingDecl> settings,
        List<QueryDecl> queries,
        @Nullable StatementDecl statement) {

    public static QueryFile parse(Source source) {
        return new QueryFileReader(source).read();
    }

    /** Whether the text, if it compiles at all, is a {@code load csv}. Quick enough to ask of every request. */
    public static boolean loadsCsv(String text) {
        return text.contains("csv") && Tokens.firstAfterSettings(text).equals("load");
    }

    /** Without a value, this is {@code reset}. */
    public record SettingDecl(Name name, @Nullable Constant value) {}

    public sealed interface StatementDecl {
        int at();

        record Show(Name setting, int at) implements StatementDecl {}

        record Explain(QueryDecl query, int at) implements StatementDecl {}

        record History(Statement.History statement, int at) implements StatementDecl {}

        record LoadCsv(
                String uri,
                boolean edge,
                Name type,
                Name mode,
                @Nullable Name delimiter,
                boolean header,
                List<Name> columns,
                int at)
                implements StatementDecl {}
    }
}
