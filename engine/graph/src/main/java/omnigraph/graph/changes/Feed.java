package omnigraph.graph.changes;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.changes.FeedPosition.Poll;
import omnigraph.graph.state.Branch;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.GraphState;
import org.jspecify.annotations.Nullable;

/** One page of a branch's feed: its first parents, oldest first, each compared with the one before. */
record Feed(GraphState state, Suspects suspects, Predicate<String> mayRead, Branch branch, FeedRequest request) {
    private static final int MAX_POLL_COMMITS = 128;

    FeedPage read() {
        FeedPosition start = start();
        long head = branch.head().generation();
        long end = Math.min(head, start.generation() + MAX_POLL_COMMITS);
        Poll poll = start.poll() == null
                ? new Poll(end, head, null)
                : new Poll(
                        Math.min(end, start.poll().end()),
                        start.poll().head(),
                        start.poll().mark());

        List<FeedBlock> blocks = new ArrayList<>();
        Room room = new Room(request.size());
        FeedPosition at = start.within(null);
        Commit parent = retainedAt(at.generation());
        for (Mark mark = poll.mark(); at.generation() < poll.end(); mark = null) {
            Commit commit = retainedAt(at.generation() + 1);
            if (parent == null || commit == null) {
                return stopped(blocks, at, gap(commit, at));
            }
            if (!mayRead.test(commit.branch())) {
                return stopped(blocks, at, unreadable());
            }
            var comparison = new Comparison(state, suspects, parent, commit, request.filter());
            GraphException boundary = request.crossesSchemas() || mark != null
                    ? null
                    : comparison.schemaBoundary("go on with cross_schema, or take a new baseline");
            if (boundary != null) {
                return stopped(blocks, at, boundary);
            }
            Comparison.Part part = comparison.read(mark, room);
            SchemaStep schema = mark == null ? comparison.schemaStep() : null;
            if (!part.isLast()) {
                String token =
                        at.within(new Poll(poll.end(), poll.head(), part.end())).toString();
                if (part.end() != null) {
                    blocks.add(new FeedBlock(commit, schema, part.changes(), false, token));
                }
                return new FeedPage(blocks, token, null, false);
            }
            at = at.past(commit);
            parent = commit;
            blocks.add(new FeedBlock(commit, schema, part.changes(), true, at.toString()));
        }
        return new FeedPage(blocks, null, at.toString(), at.generation() >= poll.head());
    }

    /** What could be read comes first, and the refusal with the next poll. */
    private static FeedPage stopped(List<FeedBlock> blocks, FeedPosition at, GraphException refusal) {
        if (blocks.isEmpty()) {
            throw refusal;
        }
        return new FeedPage(blocks, null, at.toString(), false);
    }

    private FeedPosition start() {
        return switch (request.start()) {
            case FeedStart.Now _ -> after(branch.head());
            case FeedStart.Beginning _ -> {
                Commit first = retainedAt(1);
                if (first == null) {
                    throw gap(null, null);
                }
                yield after(first);
            }
            case FeedStart.After(String id) -> after(inHistory(id));
            case FeedStart.Cursor(String text) -> checked(FeedPosition.parseCursor(text));
            case FeedStart.Page(String token) -> checked(FeedPosition.parsePageToken(token));
        };
    }

    private FeedPosition after(Commit commit) {
        if (!request.filter().types().isEmpty()) {
            Catalog now = state.head(branch.name()).catalog();
            request.filter()
                    .checkTypes(
                            now,
                            mayRead.test(commit.branch())
                                    ? state.headAt(commit.position()).catalog()
                                    : now);
        }
        return FeedPosition.after(commit, branch.line(), request.filter());
    }

    private Commit inHistory(String id) {
        Commit commit;
        try {
            commit = state.commit(id);
        } catch (GraphException failure) {
            throw failure.code() == ErrorCode.NOT_RETAINED ? gapAt(id, null) : failure;
        }
        if (!state.ledger().isFirstParentAncestor(commit, branch.head())) {
            throw GraphState.commitNotFound(id);
        }
        return commit;
    }

    private FeedPosition checked(FeedPosition position) {
        if (!position.line().equals(branch.line())) {
            throw FeedPosition.rejected("it belongs to another branch, or to an earlier one of this name");
        }
        if (!position.filter().equals(request.filter().fingerprint())) {
            throw FeedPosition.rejected("it was given for other filters");
        }
        boolean isAhead = position.generation() > branch.head().generation();
        Commit commit = isAhead ? null : retainedAt(position.generation());
        if (isAhead || (commit != null && !commit.id().equals(position.commit()))) {
            throw FeedPosition.rejected("it belongs to another graph");
        }
        return position;
    }

    private @Nullable Commit retainedAt(long generation) {
        try {
            return state.ledger()
                    .committed(state.ledger().ancestorAt(branch.head().position(), generation))
                    .commit();
        } catch (GraphException failure) {
            if (failure.code() == ErrorCode.NOT_RETAINED) {
                return null;
            }
            throw failure;
        }
    }

    private GraphException unreadable() {
        Commit fork = Objects.requireNonNull(state.ledger().line(branch.line()).fork());
        return new GraphException(
                ErrorCode.FORBIDDEN,
                "this part of the history was written on a branch that the policy does not let you read; start at after:"
                        + fork.id());
    }

    /** A cleanup keeps no ids. So if the next commit is gone too, this names a removed one that a retained one follows. */
    private GraphException gap(@Nullable Commit next, @Nullable FeedPosition at) {
        if (next != null) {
            return gapAt(next.id(), at);
        }
        Commit retained = branch.head();
        for (long removed = at == null ? 1 : at.generation() + 1; retained.generation() - removed > 1; ) {
            long middle = removed + (retained.generation() - removed) / 2;
            Commit found = retainedAt(middle);
            if (found == null) {
                removed = middle;
            } else {
                retained = found;
            }
        }
        return gapAt(Objects.requireNonNull(retained.parent()), at);
    }

    private static GraphException gapAt(String commit, @Nullable FeedPosition at) {
        return new GraphException(
                ErrorCode.CHANGE_FEED_GAP,
                "cleanup has removed history that the changes of commit %s need; take a new baseline".formatted(commit),
                new ErrorDetail.FeedGap(commit, at == null ? null : at.toString()));
    }
}
