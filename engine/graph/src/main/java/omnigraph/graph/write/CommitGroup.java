package omnigraph.graph.write;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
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
    /** Slow writes would otherwise keep the first from its answer until the last had run. */
    private static final Duration MAX_GATHERING = Duration.ofMillis(50);

    private final List<Pending<?>> members = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();
    private long bytes;
    private @Nullable GraphState before;
    private @Nullable GraphState after;
    private boolean won;

    CommitGroup(Pending<?> first) {
        members.add(first);
    }

    /** Brings the members to this state, and attempts as many of those that wait as fit. */
    void gather(GraphState state, Supplier<@Nullable Pending<?>> waiting) {
        long started = System.nanoTime();
        moveTo(state);
        while (members.size() < MAX_WRITES
                && bytes < MAX_BYTES
                && System.nanoTime() - started < MAX_GATHERING.toNanos()) {
            Pending<?> next = waiting.get();
            if (next == null) {
                return;
            }
            members.add(next);
            attempt(next);
        }
    }

    /** If only upkeep or other branches have come between, the writes need not run again. */
    void moveTo(GraphState newer) {
        GraphState older = before;
        if (older == null
                || !older.epochs().equals(newer.epochs())
                || !members.stream().allMatch(member -> member.isUnaffected(older, newer))) {
            attemptAll(newer);
            return;
        }
        before = newer;
        GraphState next = newer;
        for (Event event : events) {
            next = next.apply(event, Map.of());
        }
        after = next;
    }

    boolean hasEvents() {
        return !events.isEmpty();
    }

    boolean refusesAKey() {
        return members.stream().anyMatch(Pending::isRefusedWithAKey);
    }

    Published entry() {
        return new Published(Objects.requireNonNull(before), events, Objects.requireNonNull(after));
    }

    boolean won() {
        return won;
    }

    /** False if another process took the slot. */
    boolean publish(Coordinator coordinator) {
        byte[] entry = Encoder.entry(events);
        GraphState next = Objects.requireNonNull(after).entered(entry.length);
        switch (coordinator.publish(next, entry)) {
            case WON -> {
                won = true;
                after = next;
            }
            case UNKNOWN -> members.forEach(member -> member.fail(unknownTo(member)));
            case LOST -> {
                return false;
            }
        }
        return true;
    }

    /** Nothing was published. */
    void fail(Throwable cause) {
        members.forEach(member -> member.fail(cause));
    }

    void answer() {
        members.forEach(Pending::answer);
    }

    private void attemptAll(GraphState state) {
        events.clear();
        bytes = 0;
        before = state;
        after = state;
        members.forEach(this::attempt);
    }

    private void attempt(Pending<?> member) {
        after = member.attempt(Objects.requireNonNull(after));
        Proposal proposal = member.proposal();
        if (proposal != null) {
            events.addAll(proposal.events());
            bytes += proposal.bytes();
        }
    }

    /** A refusal or a no-op may have rested on a commit that did not land, so it does not stand either. */
    private static GraphException unknownTo(Pending<?> member) {
        return member.changesGraph()
                ? new GraphException(
                        ErrorCode.COMMIT_UNKNOWN,
                        "the commit log's store did not confirm the entry, so this write may or may not stand")
                : new GraphException(ErrorCode.UNAVAILABLE, "the commit log failed; nothing was written");
    }
}
