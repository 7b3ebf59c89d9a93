package omnigraph.graph.write;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.Encoder;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import org.jspecify.annotations.Nullable;

/** The writes that share one entry of the log. Each is its own commit, and sees those before it. */
final class CommitGroup {
    private static final int MAX_WRITES = 1024;
    private static final long MAX_BYTES = 16L << 20;

    private final Deque<Pending<?>> waiting;
    private final List<Pending<?>> members = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();
    private @Nullable GraphState before;
    private @Nullable GraphState after;

    /** Takes at least one of {@code waiting}, and as many more as fit when it is attempted. */
    CommitGroup(Deque<Pending<?>> waiting) {
        this.waiting = waiting;
        members.add(waiting.remove());
    }

    int size() {
        return members.size();
    }

    void attempt(GraphState state) {
        events.clear();
        before = state;
        GraphState next = state;
        long bytes = 0;
        for (int i = 0; i < members.size(); i++) {
            next = members.get(i).attempt(next);
            Proposal proposal = members.get(i).proposal();
            if (proposal != null) {
                events.add(proposal.event());
                bytes += proposal.bytes();
            }
            if (i + 1 == members.size() && members.size() < MAX_WRITES && bytes < MAX_BYTES && !waiting.isEmpty()) {
                members.add(waiting.remove());
            }
        }
        after = next;
    }

    /** After a lost slot. If it went to upkeep, which changes no answer, the writes need not run again. */
    void retry(GraphState newer) {
        if (!newer.hasCommitsOf(Objects.requireNonNull(before))) {
            attempt(newer);
            return;
        }
        before = newer;
        GraphState next = newer;
        for (Event event : events) {
            next = next.apply(event, Map.of());
        }
        after = next;
    }

    /** False if another process took the slot. */
    boolean publish(Coordinator coordinator) {
        if (events.isEmpty()) {
            return true;
        }
        byte[] entry = Encoder.entry(events);
        return switch (coordinator.publish(Objects.requireNonNull(after).entered(entry.length), entry)) {
            case WON -> true;
            case LOST -> false;
            case UNKNOWN -> {
                members.forEach(member -> member.fail(unknownTo(member)));
                yield true;
            }
        };
    }

    /** Nothing was published. */
    void fail(Throwable cause) {
        members.forEach(member -> member.fail(cause));
    }

    void answer() {
        members.forEach(Pending::answer);
    }

    /** A refusal or a no-op may have rested on a commit that did not land, so it does not stand either. */
    private static GraphException unknownTo(Pending<?> member) {
        return member.proposal() == null
                ? new GraphException(ErrorCode.UNAVAILABLE, "the commit log failed; nothing was written")
                : new GraphException(
                        ErrorCode.COMMIT_UNKNOWN, "the commit log failed to sync, so this write may or may not stand");
    }
}
