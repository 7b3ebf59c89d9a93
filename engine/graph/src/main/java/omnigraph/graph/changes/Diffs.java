package omnigraph.graph.changes;

import static omnigraph.graph.cache.Blocking.ALLOWED;

import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.merge.MergeBase;
import omnigraph.graph.state.Branch;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.GraphState;
import org.jspecify.annotations.Nullable;

/** One page of a diff, for a reader of some branches. What they may not read is reported as what does not exist. */
record Diffs(GraphState state, Suspects suspects, Predicate<String> mayRead, PageRequest request) {
    /** The commits that the two sides named on the first page, what was asked, and where the last page ended. */
    private record Token(
            String first,
            String second,
            String scope,
            @Nullable Mark mark) {
        private static final Pattern TEXT =
                Pattern.compile("d\\.(\\w{26})\\.(\\w{26})\\.(" + Mark.FINGERPRINT + ")\\.(" + Mark.PATTERN + ")");

        @Override
        public String toString() {
            return "d." + first + "." + second + "." + scope + "." + mark;
        }
    }

    DiffPage between(String from, String to) {
        String scope = request.filter().fingerprint("diff", from, to);
        Token token = token(scope);
        Commit before = token == null ? side(from) : pinned(token.first, from);
        Commit after = token == null ? side(to) : pinned(token.second, to);
        return page(compare(before, after), before, after, token != null ? token : start(before, after, scope));
    }

    DiffPage sinceBase(String source, String target) {
        String scope = request.filter().fingerprint("branches", source, target);
        Token token = token(scope);
        Commit ours = token == null ? head(source) : pinned(token.first, source);
        Commit theirs = token == null ? head(target) : pinned(token.second, target);
        Commit base = MergeBase.of(state.ledger(), ours, theirs).base();
        if (!base.equals(ours) && !base.equals(theirs) && !mayShow(base, source) && !mayShow(base, target)) {
            throw new GraphException(
                    ErrorCode.FORBIDDEN,
                    "the merge base was written on a branch that the policy does not let you read");
        }
        return page(compare(base, ours), base, ours, token != null ? token : start(ours, theirs, scope));
    }

    DiffPage ofCommit(String id) {
        String scope = request.filter().fingerprint("commit", id);
        Token token = token(scope);
        Commit commit = state.commit(id);
        if (!mayRead.test(commit.branch())) {
            throw GraphState.commitNotFound(id);
        }
        if (commit.parent() == null) {
            throw new GraphException(
                    ErrorCode.DIFF_REFUSED,
                    "commit %s created the graph, so it has no parent to be compared with".formatted(id),
                    new ErrorDetail.DiffRefusal("parentless_commit", id, null));
        }
        Commit parent = state.commit(commit.parent());
        Comparison comparison = compare(parent, commit);
        GraphException boundary = comparison.schemaBoundary("a diff from its parent " + parent.id() + " works");
        if (boundary != null) {
            throw boundary;
        }
        return page(comparison, parent, commit, token != null ? token : start(parent, commit, scope));
    }

    private Comparison compare(Commit before, Commit after) {
        var comparison = new Comparison(state, suspects, before, after, request.filter());
        comparison.checkTypes();
        return comparison;
    }

    private DiffPage page(Comparison comparison, Commit before, Commit after, Token at) {
        Comparison.Part part = comparison.read(at.mark, new Room(request.size()));
        String next = part.isLast() ? null : new Token(at.first, at.second, at.scope, part.end()).toString();
        return new DiffPage(before, after, part.changes(), next);
    }

    private static Token start(Commit first, Commit second, String scope) {
        return new Token(first.id(), second.id(), scope, null);
    }

    private @Nullable Token token(String scope) {
        if (request.token() == null) {
            return null;
        }
        Matcher parts = Token.TEXT.matcher(request.token());
        if (!parts.matches()) {
            throw GraphException.invalidInput("this is not the page token of a diff");
        }
        if (!parts.group(3).equals(scope)) {
            throw GraphException.invalidInput("this page token belongs to a diff of other sides, or other filters");
        }
        return new Token(parts.group(1), parts.group(2), scope, Mark.parse(parts.group(4)));
    }

    private Commit side(String name) {
        Branch branch = readable(name);
        Commit commit = state.ledger().commit(name);
        boolean isCommit = commit != null && mayRead.test(commit.branch());
        if (branch != null && isCommit) {
            throw GraphException.invalidInput(Values.describe(name) + " is both a branch and the id of a commit");
        }
        if (branch != null) {
            return branch.head();
        }
        try {
            if (isCommit || commit == null) {
                return state.commit(name);
            }
        } catch (GraphException failure) {
            if (failure.code() != ErrorCode.NOT_FOUND) {
                throw failure;
            }
        }
        throw new GraphException(ErrorCode.NOT_FOUND, "there is no branch or commit " + Values.describe(name));
    }

    private Commit head(String name) {
        Branch branch = readable(name);
        if (branch == null) {
            throw GraphState.branchNotFound(name);
        }
        return branch.head();
    }

    /** A token can be edited to name any commit. */
    private Commit pinned(String id, String side) {
        Commit commit = state.commit(id);
        if (!mayShow(commit, side)) {
            throw GraphState.commitNotFound(id);
        }
        return commit;
    }

    /** The commit where a branch started was its head, and so is its own to read, whoever wrote it. */
    private boolean mayShow(Commit commit, String side) {
        if (mayRead.test(commit.branch())) {
            return true;
        }
        Branch branch = readable(side);
        return branch != null
                && commit.equals(state.ledger().line(branch.line()).fork());
    }

    private @Nullable Branch readable(String name) {
        Branch branch = state.ledger().branch(name, ALLOWED);
        return branch != null && mayRead.test(name) ? branch : null;
    }
}
