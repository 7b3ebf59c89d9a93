package omnigraph.graph.changes;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/**
 * A cursor or, within a poll, a page token.
 *
 * @param line the life of the branch whose feed it is
 * @param filter the fingerprint of the filter
 * @param commit the last whose changes have all been given. Its id is what ties the position to one graph
 */
record FeedPosition(
        String line,
        String filter,
        long generation,
        String commit,
        @Nullable Poll poll) {
    private static final String CURSOR = "c.";
    private static final String PAGE = "p.";
    private static final String GENERATION = "([1-9][0-9]{0,13})";
    private static final String COMMON = "(\\w{1,26})\\.(" + Mark.FINGERPRINT + ")\\." + GENERATION + "\\.(\\w{26})";
    private static final Pattern CURSOR_TEXT = Pattern.compile(Pattern.quote(CURSOR) + COMMON);
    private static final Pattern PAGE_TEXT = Pattern.compile(
            Pattern.quote(PAGE) + COMMON + "\\." + GENERATION + "\\." + GENERATION + "\\.(" + Mark.PATTERN + ")?");

    /**
     * @param end the generation at which it ends
     * @param head that of the branch's head when it began
     * @param mark how far it has come in the next commit
     */
    record Poll(long end, long head, @Nullable Mark mark) {}

    static FeedPosition after(Commit commit, String line, ChangeFilter filter) {
        return new FeedPosition(line, filter.fingerprint(), commit.generation(), commit.id(), null);
    }

    static boolean isPageToken(String text) {
        return text.startsWith(PAGE);
    }

    static FeedPosition parseCursor(String text) {
        Matcher parts = CURSOR_TEXT.matcher(text);
        if (!parts.matches()) {
            throw rejected(isPageToken(text) ? "this is a page token, not a cursor" : "this is not a cursor");
        }
        return of(parts, null);
    }

    static FeedPosition parsePageToken(String text) {
        Matcher parts = PAGE_TEXT.matcher(text);
        if (!parts.matches()) {
            throw rejected(
                    text.startsWith(CURSOR)
                            ? "this is a cursor, not a page token"
                            : "this is not a page token of the feed");
        }
        Mark mark = parts.group(7) == null ? null : Mark.parse(parts.group(7));
        return of(parts, new Poll(Long.parseLong(parts.group(5)), Long.parseLong(parts.group(6)), mark));
    }

    static GraphException rejected(String why) {
        return GraphException.invalidInput("change cursor rejected: " + why);
    }

    FeedPosition past(Commit next) {
        return new FeedPosition(line, filter, next.generation(), next.id(), null);
    }

    FeedPosition within(@Nullable Poll other) {
        return new FeedPosition(line, filter, generation, commit, other);
    }

    @Override
    public String toString() {
        String common = line + "." + filter + "." + generation + "." + commit;
        return poll == null
                ? CURSOR + common
                : PAGE + common + "." + poll.end + "." + poll.head + "." + (poll.mark == null ? "" : poll.mark);
    }

    private static FeedPosition of(Matcher parts, @Nullable Poll poll) {
        return new FeedPosition(parts.group(1), parts.group(2), Long.parseLong(parts.group(3)), parts.group(4), poll);
    }
}
