package omnigraph.mcp;

import static omnigraph.mcp.Argument.Kind.COUNT;
import static omnigraph.mcp.Argument.Kind.FLAG;
import static omnigraph.mcp.Argument.Kind.TEXTS;
import static omnigraph.mcp.Argument.text;
import static omnigraph.mcp.Shared.BRANCH;
import static omnigraph.mcp.Shared.COMMIT;
import static omnigraph.mcp.Shared.OFFSET;
import static omnigraph.mcp.Shared.SOURCE;
import static omnigraph.mcp.Shared.TARGET;
import static omnigraph.mcp.Tool.Effect.READS;

import io.smallrye.mutiny.Multi;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import omnigraph.async.Chunk;
import omnigraph.async.changes.ChangeOperations;
import omnigraph.async.changes.ChangeQuery;
import omnigraph.async.changes.FeedQuery;
import omnigraph.async.history.BranchOperations;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.CommitsRequest;
import omnigraph.async.wire.Fields;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.changes.ChangeFilter;
import org.jspecify.annotations.Nullable;

/** The tools that read commits and what they changed. */
final class HistoryTools {
    private static final long DEFAULT_PAGE = 100;

    private static final Argument LIMIT = Argument.of(COUNT, "limit", "The most in a page. Default: 100.");
    private static final Argument PAGE =
            text("page_token", "The `next_page_token` of the page before. Keep the other arguments the same.");

    private static final List<Argument> OF_CHANGES = List.of(
            Argument.of(TEXTS, "kind", "Only nodes, or only edges.", "node", "edge"),
            Argument.of(TEXTS, "type", "Only these types."),
            Argument.of(TEXTS, "op", "Only these operations.", "insert", "update", "delete"),
            text("blobs", "Default: describe, which gives a Blob's size and hash.", "describe", "inline"),
            LIMIT,
            PAGE);

    private static final Listing OFF_BRANCH = new Listing("commits", "");

    static final List<Tool.OnGraph> ALL = List.of(
            changes(
                    "branches_diff",
                    """
                    Show what a merge would bring: a branch's changes since it last met the target. Each has `op`, \
                    `type`, `id`, and the entity `before` and `after`. Go on while there is a `next_page_token`.""",
                    (operations, actor, given, query) -> operations.branchDiff(
                            actor, branch(given, SOURCE.name()), branch(given, TARGET.name()), query),
                    SOURCE,
                    TARGET),
            changes(
                    "diff",
                    "Show the net change between any two branches or commits, as `branches_diff` does.",
                    (operations, actor, given, query) ->
                            operations.diff(actor, branch(given, "from"), branch(given, "to"), query),
                    text("from", "The earlier side: a branch or a commit id.").required(),
                    text("to", "The later side.").required()),
            Tool.of(
                            "commits_list",
                            READS,
                            "List a branch's commits, the newest first, with their actors and times.",
                            BRANCH,
                            text(
                                    "listing",
                                    "Default: history, which comes in pages. The others take `offset`.",
                                    "history",
                                    "unpublished",
                                    "unattached"),
                            LIMIT,
                            PAGE,
                            OFFSET)
                    .doing(HistoryTools::commits),
            Tool.of("commits_get", READS, "Get one commit: its branch, parents, actor and time.", COMMIT)
                    .doing(given -> visit -> new BranchOperations(visit.host())
                            .commit(visit.actor(), given.requiredText(COMMIT.name()))
                            .map(Body::of)),
            changes(
                    "commits_changes",
                    "Show what one commit changed, as `branches_diff` does.",
                    (operations, actor, given, query) ->
                            operations.ofCommit(actor, given.requiredText(COMMIT.name()), query),
                    COMMIT),
            changes(
                    "changes_poll",
                    """
                    Read a branch's commits with their changes, the oldest first. It does not wait for new ones. \
                    Follow `next_page_token`; the last page has a `cursor`, from which a later call goes on. Give at \
                    most one of `start`, `cursor` and `page_token`.""",
                    (operations, actor, given, query) -> operations.poll(
                            actor,
                            FeedQuery.of(
                                    given.text(BRANCH.name()),
                                    given.text("start"),
                                    given.text("cursor"),
                                    given.flag("cross_schema"),
                                    query)),
                    BRANCH,
                    text("start", "now (the default, which only gives a cursor), beginning, or after:COMMIT_ID."),
                    text("cursor", "Of an earlier poll with the same filters."),
                    Argument.of(FLAG, "cross_schema", "Go on through a change of schema, instead of stopping.")));

    private interface Reading {
        Multi<Chunk> page(ChangeOperations operations, @Nullable String actor, Fields given, ChangeQuery query);
    }

    private HistoryTools() {}

    private static Tool.OnGraph changes(String name, String description, Reading reading, Argument... own) {
        List<Argument> all = Stream.concat(Stream.of(own), OF_CHANGES.stream()).toList();
        return new Tool(name, READS, description, all).doing(given -> {
            var filter = ChangeFilter.of(given.texts("kind"), given.texts("type"), given.texts("op"));
            String blobs = Objects.requireNonNullElse(given.text("blobs"), "describe");
            return visit -> new Paging(
                            size -> reading.page(
                                    new ChangeOperations(visit.host()),
                                    visit.actor(),
                                    given,
                                    ChangeQuery.of(filter, Long.toString(size), given.text(PAGE.name()), blobs)),
                            "Leave it out with `type` or `op`, and read the properties that you need with a query.",
                            visit.limits())
                    .fit(pageSize(given));
        });
    }

    private static Work commits(Fields given) {
        String branch = given.text(BRANCH.name()), listing = given.text("listing"), token = given.text(PAGE.name());
        if (listing != null && !listing.equals("history")) {
            var request = CommitsRequest.of(
                    branch, listing, Objects.toString(Shared.count(given, LIMIT.name()), null), token);
            return visit -> OFF_BRANCH.window(commits(visit, request), Shared.offset(given), visit.limits());
        }
        if (Shared.offset(given) > 0) {
            throw GraphException.invalidInput("the history comes in pages: give 'page_token', not 'offset'");
        }
        return visit -> new Paging(
                        size -> commits(visit, CommitsRequest.of(branch, listing, Long.toString(size), token)),
                        "",
                        visit.limits())
                .fit(pageSize(given));
    }

    private static Multi<Chunk> commits(Visit visit, CommitsRequest request) {
        return new BranchOperations(visit.host()).commits(visit.actor(), request);
    }

    private static long pageSize(Fields given) {
        return Objects.requireNonNullElse(Shared.count(given, LIMIT.name()), DEFAULT_PAGE);
    }

    private static String branch(Fields given, String name) {
        return Branches.orMain(given.text(name));
    }
}
