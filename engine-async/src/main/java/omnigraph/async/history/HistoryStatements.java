package omnigraph.async.history;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import omnigraph.async.Chunk;
import omnigraph.async.HostedGraph;
import omnigraph.async.ResultWriter;
import omnigraph.async.Sender;
import omnigraph.async.changes.ChangeOperations;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.Change;
import omnigraph.async.wire.Commit;
import omnigraph.async.wire.MergeRequest;
import omnigraph.async.wire.NewBranch;
import omnigraph.async.wire.ResultFormat;
import omnigraph.async.wire.RevertRequest;
import omnigraph.async.wire.Statement;
import omnigraph.async.wire.Target;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Statement.History;
import omnigraph.compiler.query.QueryCompiler;
import omnigraph.compiler.type.Scalar;
import omnigraph.graph.result.ResultColumn;
import omnigraph.graph.result.Rows;
import org.jspecify.annotations.Nullable;

/** Runs each statement about branches and commits as the operation that it stands for, under that operation's action. */
public final class HistoryStatements {
    private static final long CACHED_CHARS = 4 << 20;

    private final HostedGraph host;
    private final BranchOperations branches;
    private final MergeOperations merges;
    private final Cache<String, Optional<History>> parsed = Caffeine.newBuilder()
            .maximumWeight(CACHED_CHARS)
            .weigher((String source, Optional<History> _) -> 256 + source.length())
            .executor(Runnable::run)
            .build();

    public HistoryStatements(HostedGraph host) {
        this.host = host;
        this.branches = new BranchOperations(host);
        this.merges = new MergeOperations(host);
    }

    /** False for nearly every query, which then costs no more. */
    public static boolean mayBeOne(Statement statement) {
        return statement.source().contains("branch") || statement.source().contains("commit");
    }

    /** Empty if the source is anything else. */
    public Uni<Optional<History>> find(@Nullable String actor, Statement statement, Target target) {
        return host.inlineOrOnPool(actor, blocking -> {
            Optional<History> found = parsed.getIfPresent(statement.source());
            if (found == null) {
                blocking.check();
                found = parsed.get(statement.source(), QueryCompiler::history);
            }
            boolean isBare =
                    statement.name() == null && statement.params().isEmpty() && target.equals(Target.of(null, null));
            if (found.isPresent() && !isBare) {
                throw GraphException.invalidInput(
                        "a statement about branches or commits takes no name, params, branch or snapshot");
            }
            return found;
        });
    }

    public Multi<Chunk> read(@Nullable String actor, History statement, ResultFormat format) {
        return switch (statement) {
            case History.ListBranches _ ->
                answer(
                        actor,
                        format,
                        branches.list(actor, false)
                                .map(list -> Rows.of(
                                        "branch list",
                                        List.of(new ResultColumn.Value("name", Scalar.STRING)),
                                        list.names().stream()
                                                .map(name -> new @Nullable Object[] {name})
                                                .toList())));
            case History.Merge(var source, var target, var terms)
            when terms.dryRun() ->
                answer(
                        actor,
                        format,
                        merges.merge(Sender.of(actor), MergeRequest.of(source, target, terms))
                                .map(receipt -> row(
                                        "branch merge",
                                        "source",
                                        source,
                                        "target",
                                        target,
                                        "outcome",
                                        receipt.outcome())));
            case History.Revert(var id, var branch, var terms)
            when terms.dryRun() ->
                answer(
                        actor,
                        format,
                        merges.revert(Sender.of(actor), RevertRequest.of(id, branch, terms))
                                .map(receipt -> row(
                                        "commit revert",
                                        "reverted_commit_id",
                                        id,
                                        "branch",
                                        branch,
                                        "outcome",
                                        receipt.outcome())));
            case History.MergeBase(var source, var target) ->
                answer(
                        actor,
                        format,
                        merges.base(actor, Branches.orMain(source), Branches.orMain(target))
                                .map(found -> row(
                                        "branch merge-base",
                                        "source",
                                        source,
                                        "target",
                                        target,
                                        "source_commit_id",
                                        found.commits().source().id(),
                                        "target_commit_id",
                                        found.commits().target().id(),
                                        "merge_base",
                                        found.commits().base().id())));
            case History.Diff _
            when format != ResultFormat.JSON ->
                throw GraphException.invalidInput(
                        "the rows of a diff differ in shape, so they have no Arrow form; ask for JSON");
            case History.Diff(var source, var target) ->
                new ChangeOperations(host).branchDiffRows(actor, Branches.orMain(source), Branches.orMain(target));
            case History.CreateBranch _,
                    History.DeleteBranch _,
                    History.PublishCommit _,
                    History.DropCommit _,
                    History.Merge _,
                    History.Revert _ ->
                throw GraphException.invalidInput("this is a mutation; run it with mutate, not query");
        };
    }

    public Uni<Change> write(Sender sender, History statement) {
        return switch (statement) {
            case History.CreateBranch(var name, var from, var fromCommit) ->
                branches.create(sender, NewBranch.of(name, fromCommit ? null : from, fromCommit ? from : null))
                        .map(receipt -> change(sender, name, "branch create", null, "created", receipt));
            case History.DeleteBranch(var name) ->
                branches.delete(sender, Branches.orMain(name))
                        .map(receipt -> change(sender, name, "branch delete", null, "deleted", receipt));
            case History.PublishCommit(var id) ->
                branches.publish(sender, id)
                        .map(commit ->
                                change(sender, commit.branch(), "commit publish", commit, "published", naming(id)));
            case History.DropCommit(var id) ->
                branches.drop(sender, id)
                        .map(_ -> change(sender, Branches.MAIN, "commit drop", null, "dropped", naming(id)));
            case History.Merge(var source, var target, var terms)
            when !terms.dryRun() ->
                merges.merge(sender, MergeRequest.of(source, target, terms))
                        .map(receipt -> change(
                                sender, target, "branch merge", receipt.commit(), "merged", receipt::writeAsOutcome));
            case History.Revert(var id, var branch, var terms)
            when !terms.dryRun() ->
                merges.revert(sender, RevertRequest.of(id, branch, terms))
                        .map(receipt -> change(
                                sender,
                                branch,
                                "commit revert",
                                receipt.commit(),
                                receipt.outcome(),
                                json -> json.writeStringField("reverted_commit_id", id)));
            case History.ListBranches _, History.Diff _, History.MergeBase _, History.Merge _, History.Revert _ ->
                throw GraphException.invalidInput("this only reads; run it with query, not mutate");
        };
    }

    /** The rows as the body of a read. They belong to no commit, so it names none. */
    private Multi<Chunk> answer(@Nullable String actor, ResultFormat format, Uni<Rows> rows) {
        return rows.chain(known -> host.onReadPool(
                        actor,
                        () -> ResultWriter.of(format, known, Target.of(null, null), null)
                                .remaining()))
                .onItem()
                .disjoint();
    }

    /** One row of text, from each column's name and then its value. */
    private static Rows row(String name, String... cells) {
        List<ResultColumn.Value> columns = new ArrayList<>();
        @Nullable Object[] values = new Object[cells.length / 2];
        for (int i = 0; i < values.length; i++) {
            columns.add(new ResultColumn.Value(cells[2 * i], Scalar.STRING));
            values[i] = cells[2 * i + 1];
        }
        return Rows.of(name, columns, List.<@Nullable Object[]>of(values));
    }

    private static Change change(
            Sender sender, String branch, String name, @Nullable Commit commit, String kind, Wire facts) {
        return new Change(branch, name, 0, 0, sender.actor(), commit, new Change.Outcome(kind, facts));
    }

    private static Wire naming(String commitId) {
        return json -> json.writeStringField("graph_commit_id", commitId);
    }
}
