package omnigraph.cli.command;

import java.io.InputStream;
import omnigraph.async.changes.ChangeQuery;
import omnigraph.async.wire.Branches;
import omnigraph.cli.client.GraphClient;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = "Print the net change between two branches or commits.",
        footer = "  omnigraph diff --from main --to drafts/tuning --target modes.omni")
@SuppressWarnings("NullAway.Init")
public final class DiffCommand extends ChangeListing {
    @Option(names = "--from", required = true, paramLabel = "BRANCH|COMMIT", description = "The earlier side.")
    String from;

    @Option(names = "--to", required = true, paramLabel = "BRANCH|COMMIT", description = "The later side.")
    String to;

    @Override
    InputStream changes(GraphClient graph, ChangeQuery query) {
        return graph.diff(Branches.orMain(from), Branches.orMain(to), query);
    }

    @Command(
            name = "diff",
            description = "Print what a branch has changed since its merge base with another.",
            footer = "  omnigraph branch diff drafts/tuning --target modes.omni")
    static final class OfBranch extends ChangeListing {
        @Parameters(paramLabel = "SOURCE", description = "The branch.")
        String source;

        @Option(names = "--into", paramLabel = "BRANCH", description = "The other. Default: main.")
        @Nullable
        String into;

        @Override
        InputStream changes(GraphClient graph, ChangeQuery query) {
            return graph.branchDiff(Branches.orMain(source), Branches.orMain(into), query);
        }
    }

    @Command(
            name = "changes",
            description = "Print how a commit differs from its first parent.",
            footer = "  omnigraph commit changes $COMMIT --target modes.omni")
    static final class OfCommit extends ChangeListing {
        @Parameters(paramLabel = "COMMIT", description = "The commit's id.")
        String id;

        @Override
        InputStream changes(GraphClient graph, ChangeQuery query) {
            return graph.commitChanges(id, query);
        }
    }
}
