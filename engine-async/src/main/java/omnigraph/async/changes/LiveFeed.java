package omnigraph.async.changes;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import omnigraph.admission.Lane;
import omnigraph.async.wire.Problem;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.changes.Changes;
import omnigraph.graph.changes.FeedBlock;
import omnigraph.graph.changes.FeedPage;
import omnigraph.graph.changes.FeedRequest;
import org.jspecify.annotations.Nullable;

/**
 * One subscriber's polls, each made when it has taken the last and the branch has moved. Nothing is queued for it: one
 * that falls behind reads from the history, at its own pace.
 */
final class LiveFeed implements Pages {
    private final ChangeReader reader;
    private final Framing framing;
    private final Duration heartbeat;
    private final Lane lane;
    private final Runnable stopWaiting = this::stopWaiting;
    private FeedRequest next;
    private boolean begun;
    private boolean hasCaughtUp;

    /** Null unless the last poll reached the head. */
    private volatile @Nullable CompletableFuture<Void> moved;

    /** Whether the end of that wait will be reported. */
    private boolean isListening;

    /** It ends when the lane closes, since it would else outlast any grace. */
    LiveFeed(ChangeReader reader, FeedRequest first, Framing framing, Duration heartbeat, Lane lane) {
        this.reader = reader;
        this.next = first;
        this.framing = framing;
        this.heartbeat = heartbeat;
        this.lane = lane;
        lane.addCloseListener(stopWaiting);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Waking cannot fail.
    public boolean isReady(Runnable wake) {
        CompletableFuture<Void> waiting = moved;
        if (waiting == null || waiting.isDone() || lane.isClosed()) {
            return true;
        }
        if (!isListening) {
            isListening = true;
            waiting.completeOnTimeout(null, heartbeat.toNanos(), TimeUnit.NANOSECONDS)
                    .thenRun(wake);
        }
        return false;
    }

    @Override
    public boolean writeNext(ChangeJson out) throws IOException {
        FeedPage page;
        try {
            page = poll();
        } catch (GraphException failure) {
            Problem problem = Problem.of(failure);
            if (!begun || problem.isInternal() || framing == Framing.LINES) {
                throw failure;
            }
            writeEnd(out, problem);
            return false;
        }
        begun = true;
        for (FeedBlock block : page.blocks()) {
            framing.begin(out.json(), "block", block.resume());
            out.beginBlock(block);
            out.writeChanges(block.changes());
            out.endBlock(block.isComplete());
            framing.end(out.json());
        }
        if (page.caughtUp() && !hasCaughtUp) {
            // Also gives an id to one who started now, and would else come back to a later now.
            hasCaughtUp = true;
            framing.begin(out.json(), "caught_up", page.cursor());
            out.json().writeStringField("cursor", page.cursor());
            framing.end(out.json());
        } else if (page.blocks().isEmpty()) {
            framing.heartbeat(out.json());
        }
        return true;
    }

    @Override
    public void close() {
        lane.removeCloseListener(stopWaiting);
        stopWaiting();
    }

    private FeedPage poll() {
        stopWaiting();
        lane.checkOpen();
        return reader.read(next.branch(), this::poll);
    }

    private FeedPage poll(Changes changes) {
        FeedPage page = changes.poll(next);
        isListening = false;
        moved = page.caughtUp() && page.cursor() != null ? changes.whenMoved(next.branch(), page.cursor()) : null;
        next = next.from(page.next());
        return page;
    }

    private void writeEnd(ChangeJson out, Problem problem) throws IOException {
        String reason = switch (problem.code()) {
            case UNAVAILABLE -> "shutdown";
            // The cursor is our own, so it is rejected only by a new branch of the same name.
            case NOT_FOUND, INVALID_INPUT -> "branch_deleted";
            default -> "refused";
        };
        framing.begin(out.json(), "end", null);
        out.json().writeStringField("reason", reason);
        if (reason.equals("refused")) {
            Wire.writeField(out.json(), "refusal", problem.redacted());
        }
        framing.end(out.json());
    }

    private void stopWaiting() {
        CompletableFuture<Void> waiting = moved;
        if (waiting != null) {
            waiting.complete(null);
        }
    }
}
