package omnigraph.graph;

import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Request;
import omnigraph.compiler.ir.Statement;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.embed.QueryTexts;
import omnigraph.graph.exec.PreparedRead;
import omnigraph.graph.state.Commit;
import omnigraph.graph.table.Tables;
import omnigraph.graph.write.PreparedMutation;
import org.jspecify.annotations.Nullable;

/** A compiled file and its plans, shared by all who send the same text under the same schema. */
final class CompiledRequest {
    private final Request file;
    private final @Nullable PreparedMutation mutation;
    private volatile @Nullable QueryTexts texts;
    private volatile @Nullable PreparedRead plan;

    CompiledRequest(Request file) {
        this.file = file;
        this.mutation = switch (file.statement()) {
            case Statement.Run(Query.Mutation writes) -> new PreparedMutation(writes, Commit.Kind.PUBLISHED, null);
            case Statement.Stage(var writes) -> new PreparedMutation(writes, Commit.Kind.UNPUBLISHED, null);
            case Statement.Branchless(var writes, var parent) ->
                new PreparedMutation(writes, Commit.Kind.UNATTACHED, parent);
            case Statement.Run _, Statement.Explain _, Statement.Show _, Statement.LoadCsv _ -> null;
            case Statement.History _ ->
                throw GraphException.invalidInput(
                        "embedded, use graph.branches() and graph.commits() for this; in a transaction it cannot run");
        };
    }

    Statement statement() {
        return file.statement();
    }

    RequestSettings settings(QueryRequest request) {
        return new RequestSettings(file, request.settings());
    }

    /** The plan of this file's read, made anew when the tables have outgrown it. */
    PreparedRead plan(Query.Read read, Tables tables, Blocking blocking) {
        PreparedRead known = plan;
        if (known == null || known.isStale(tables, blocking)) {
            blocking.check();
            known = PreparedRead.of(texts(read).read(), tables);
            plan = known;
        }
        return known;
    }

    QueryTexts texts(Query.Read read) {
        QueryTexts known = texts;
        if (known == null) {
            known = new QueryTexts(read);
            texts = known;
        }
        return known;
    }

    PreparedMutation mutation() {
        if (file.statement() instanceof Statement.LoadCsv) {
            throw new GraphException(
                    ErrorCode.TRANSACTION_FAILED,
                    "load csv makes a commit of its own, so it cannot be in a transaction");
        }
        if (mutation == null) {
            throw GraphException.invalidInput("this only reads; run it with query, not mutate");
        }
        return mutation;
    }
}
