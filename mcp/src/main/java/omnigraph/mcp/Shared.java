package omnigraph.mcp;

import static omnigraph.mcp.Argument.text;

import omnigraph.async.Sender;
import omnigraph.async.wire.Fields;
import org.jspecify.annotations.Nullable;

/** The arguments that tools of several kinds have, and how they are read. */
final class Shared {
    static final Argument BRANCH = text("branch", "The branch. Default: main.");
    static final Argument SNAPSHOT = text("snapshot", "A commit id, to read as of that commit instead of a branch.");
    static final Argument COMMIT =
            text("commit_id", "A commit's `graph_commit_id`.").required();
    static final Argument SOURCE =
            text("source", "The branch that has the work.").required();
    static final Argument TARGET = text("target", "The branch that would take it. Default: main.");
    static final Argument OFFSET = Argument.of(
            Argument.Kind.COUNT, "offset", "How many to skip: `truncated.next_offset` of a result that was cut.");
    static final Argument KEY = text(
            "idempotency_key",
            "Any short text that is new for this write. Repeating the call with it is safe: it writes only once.");
    static final Argument IF_COMMIT = text(
            "if_graph_commit", "Write only if the branch's head is still this commit, such as the one that you read.");

    private Shared() {}

    static Sender sender(Visit visit, Fields given) {
        String key = given.text(KEY.name());
        return new Sender(
                visit.actor(), key == null ? visit.sender().idempotencyKey() : key, given.text(IF_COMMIT.name()));
    }

    static @Nullable Long count(Fields given, String name) {
        return (Long) given.values().get(name);
    }

    static long offset(Fields given) {
        Long offset = count(given, OFFSET.name());
        return offset == null ? 0 : offset;
    }
}
