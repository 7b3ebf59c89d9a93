package omnigraph.mcp;

import static omnigraph.mcp.Argument.Kind.FLAG;
import static omnigraph.mcp.Argument.text;
import static omnigraph.mcp.Shared.COMMIT;
import static omnigraph.mcp.Shared.IF_COMMIT;
import static omnigraph.mcp.Shared.KEY;
import static omnigraph.mcp.Shared.OFFSET;
import static omnigraph.mcp.Shared.SOURCE;
import static omnigraph.mcp.Shared.TARGET;
import static omnigraph.mcp.Tool.Effect.ADDS;
import static omnigraph.mcp.Tool.Effect.CHANGES;
import static omnigraph.mcp.Tool.Effect.READS;

import java.util.List;
import omnigraph.async.Chunk;
import omnigraph.async.history.BranchOperations;
import omnigraph.async.history.MergeOperations;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.Fields;
import omnigraph.async.wire.MergeRequest;
import omnigraph.async.wire.NewBranch;

/** The tools that list, create, merge and delete branches, and settle the commits off them. */
final class BranchTools {
    private static final Listing NAMES = new Listing("branches", "");
    private static final Listing DETAILS = new Listing("details", "Without `detailed`, many more fit.");

    static final List<Tool.OnGraph> ALL = List.of(
            Tool.of(
                            "branches_list",
                            READS,
                            "List the branches.",
                            Argument.of(FLAG, "detailed", "Also give each one's head commit and origin."),
                            OFFSET)
                    .doing(given -> list(given.flag("detailed"), Shared.offset(given))),
            Tool.of(
                            "branches_create",
                            ADDS,
                            "Start a branch, on which to write without touching main. It is instant, and copies nothing.",
                            text("name", "The new branch, such as drafts/fix-ages.")
                                    .required(),
                            text("from", "The branch at whose head it starts. Default: main."),
                            text("from_commit", "Or the id of the commit at which it starts."),
                            KEY)
                    .doing(BranchTools::create),
            Tool.of(
                            "branches_merge",
                            CHANGES,
                            """
                            Merge a branch into another, as one commit or not at all. Review it with `branches_diff` \
                            first. If both changed the same entity, it is refused with `merge_conflicts`: mend the \
                            source and merge again, or choose `granularity` or `prefer`.""",
                            SOURCE,
                            TARGET,
                            text(
                                    "granularity",
                                    "property joins edits to different properties of one entity. Default: entity.",
                                    "entity",
                                    "property"),
                            text(
                                    "prefer",
                                    "The side that wins a conflict. The other's edit is lost.",
                                    "source",
                                    "target"),
                            Argument.of(FLAG, "dry_run", "Give the outcome or the conflicts, and change nothing."),
                            Argument.of(FLAG, "as_commit", "Record an unpublished commit, for `commits_publish`."),
                            Argument.of(FLAG, "delete_branch", "Then delete the source."),
                            IF_COMMIT,
                            KEY)
                    .doing(BranchTools::merge),
            Tool.of(
                            "branches_delete",
                            CHANGES,
                            "Delete a branch, with whatever work of it was not merged.",
                            text("name", "The branch.").required(),
                            KEY)
                    .doing(BranchTools::delete),
            Tool.of("branches_merge_base", READS, "Find the newest commit that two branches share.", SOURCE, TARGET)
                    .doing(BranchTools::base),
            Tool.of(
                            "commits_publish",
                            CHANGES,
                            "Make an unpublished commit, such as a merge with `as_commit` leaves, the head of its branch.",
                            COMMIT,
                            KEY)
                    .doing(given -> visit -> new BranchOperations(visit.host())
                            .publish(Shared.sender(visit, given), given.requiredText(COMMIT.name()))
                            .map(Body::of)),
            Tool.of("commits_drop", CHANGES, "Discard a commit that is not published.", COMMIT, KEY)
                    .doing(given -> visit -> new BranchOperations(visit.host())
                            .drop(Shared.sender(visit, given), given.requiredText(COMMIT.name()))
                            .map(_ -> Body.of(_ -> {}))));

    private BranchTools() {}

    static Work list(boolean detailed, long offset) {
        return visit -> (detailed ? DETAILS : NAMES)
                .window(
                        new BranchOperations(visit.host())
                                .list(visit.actor(), detailed)
                                .map(list -> new Chunk(list.toJson(), true))
                                .toMulti(),
                        offset,
                        visit.limits());
    }

    private static Work create(Fields given) {
        var branch = NewBranch.of(given.requiredText("name"), given.text("from"), given.text("from_commit"));
        return visit -> new BranchOperations(visit.host())
                .create(Shared.sender(visit, given), branch)
                .map(receipt -> Body.of(visit.located(receipt)));
    }

    private static Work merge(Fields given) {
        MergeRequest request = MergeRequest.of(given);
        return visit -> new MergeOperations(visit.host())
                .merge(Shared.sender(visit, given), request)
                .map(Body::of);
    }

    private static Work delete(Fields given) {
        String name = Branches.orMain(given.requiredText("name"));
        return visit -> new BranchOperations(visit.host())
                .delete(Shared.sender(visit, given), name)
                .map(receipt -> Body.of(visit.located(receipt)));
    }

    private static Work base(Fields given) {
        String source = Branches.orMain(given.requiredText(SOURCE.name()));
        String target = Branches.orMain(given.text(TARGET.name()));
        return visit -> new MergeOperations(visit.host())
                .base(visit.actor(), source, target)
                .map(Body::of);
    }
}
