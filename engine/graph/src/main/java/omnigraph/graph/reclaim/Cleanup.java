package omnigraph.graph.reclaim;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.reclaim.CleanupResult.Kind;
import omnigraph.graph.reclaim.CleanupResult.Outcome;
import omnigraph.graph.state.Checkpoints;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.Encoder;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Positions;
import omnigraph.storage.Storage;
import omnigraph.storage.blob.BlobStore;

/** Runs cleanups, on the caller's thread. The package's comment tells why their steps have this order. */
public record Cleanup(
        Storage storage, Coordinator coordinator, Checkpoints checkpoints, Leases leases, BlobStore blobs) {
    /** A pass starts over if another cleanup overtakes it, or a write builds on a commit that it meant to remove. */
    private static final int MAX_PASSES = 8;

    private static final int MAX_LOST_SLOTS = 64;
    private static final Duration LEASE_POLL = Duration.ofMillis(100);

    public CleanupResult run(CleanupOptions options) {
        long removed = 0;
        for (int passes = 0; passes < MAX_PASSES; passes++) {
            Pass pass = new Pass(options, removed);
            try {
                return options.confirm() ? pass.run() : pass.preview();
            } catch (GraphException failure) {
                if (!pass.isOutdated(failure)) {
                    throw failure;
                }
                removed = pass.removed;
            }
        }
        throw new GraphException(
                ErrorCode.UNAVAILABLE, "other cleanups or writes kept overtaking this cleanup; run it again");
    }

    private final class Pass {
        private final CleanupOptions options;

        // The listing must come before the state is read.
        private final Garbage garbage = new Garbage(storage);
        private final GraphState start = coordinator.probe();

        private final long logBytes = storage.log().freeableBytes();
        private final Needs needs = new Needs(start.files(), garbage);

        /** The one whose files this pass reads: that of its start, and then its own. */
        private long epoch = start.epochs().current();

        private long removed;

        Pass(CleanupOptions options, long removedEarlier) {
            this.options = options;
            this.removed = removedEarlier;
        }

        CleanupResult preview() {
            Retention retention = new Retention(start, options);
            mark(start, retention.retained());
            long kept = retention.retained().size();
            double share = (double) retention.removed() / (retention.removed() + kept);
            long history = logBytes + (long) (share * garbage.checkpointBytes());
            return new CleanupResult(Outcome.PREVIEWED, retention.removed(), kept, garbage.bytesByKind(history));
        }

        CleanupResult run() {
            // If another graph has taken this one's place, it is that one's files that were listed.
            coordinator.requireWritable();
            Retention retention = new Retention(start, options);
            GraphState pruned = checkpoints.prune(start, retention.floor());
            // Marking from the new pages also shows that each run of commits can be read from them.
            mark(pruned, Positions.of(pruned.ledger()));
            GraphState begun = beginEpoch(pruned);
            epoch = begun.epochs().current();
            removed += retention.removed();
            long kept = retention.retained().size();
            if (!awaitOlderWork()) {
                // The epoch's start has put off the next checkpoint.
                checkpoints.save(begun);
                Map<Kind, Long> nothing = Maps.toMap(List.of(Kind.values()), _ -> 0L);
                return new CleanupResult(Outcome.DEFERRED, removed, kept, nothing);
            }
            return new CleanupResult(Outcome.COMPLETED, removed, kept, sweep(begun.sequence()));
        }

        /** Whether the failure comes from what others did since the start, so that another pass may succeed. */
        boolean isOutdated(GraphException failure) {
            boolean mayBeSwept = failure.code() == ErrorCode.CORRUPT || failure.code() == ErrorCode.STORAGE_FAILED;
            return failure.code() == ErrorCode.NOT_RETAINED
                    || (mayBeSwept && coordinator.probe().epochs().current() > epoch);
        }

        private void mark(GraphState state, Positions retained) {
            needs.add(state, retained);
            needs.flush();
        }

        /** Most of the catching up is done before the turn, in which writers wait. */
        private GraphState beginEpoch(GraphState pruned) {
            // An empty entry lets the log free everything before it.
            var _ = publish(_ -> List.of());
            GraphState[] latest = {catchUp(pruned, coordinator.probe())};
            return publish(newest -> {
                latest[0] = catchUp(latest[0], newest);
                return List.of(new Event.Reclaimed(checkpoints.savePages(latest[0])));
            });
        }

        private GraphState catchUp(GraphState pruned, GraphState newest) {
            if (newest.epochs().current() != epoch) {
                throw new GraphException(ErrorCode.NOT_RETAINED, "another cleanup has pruned the history meanwhile");
            }
            return coordinator.advance(pruned, newest.sequence(), GraphState::checkRevivesNothing);
        }

        private boolean awaitOlderWork() {
            if (!options.idleHandle() || storage.log().isOpenElsewhere()) {
                pause(options.grace());
            }
            long started = System.nanoTime();
            while (leases.anyBefore(epoch)) {
                if (Duration.ofNanos(System.nanoTime() - started).compareTo(options.maxWait()) >= 0) {
                    return false;
                }
                pause(LEASE_POLL);
            }
            return true;
        }

        /** The log stays from the epoch's first entry on, where a later cleanup may be reading it. */
        private Map<Kind, Long> sweep(long firstEntry) {
            GraphState closed = publish(_ -> List.of(new Event.Expired(epoch)));
            coordinator.forEachEvent(start.sequence(), closed.sequence(), needs::add);
            needs.flush();
            // Those who open the graph, or wake from a stall, go on from here.
            checkpoints.save(closed);
            garbage.delete();
            storage.log().truncate(firstEntry);
            blobs.closeObjects();
            long history =
                    logBytes - storage.log().freeableBytes() + garbage.checkpointBytes() - garbage.checkpointBytesNow();
            return garbage.bytesByKind(Math.max(0, history));
        }
    }

    /** Gives the events an entry of their own, right after the state from which they were made. */
    private GraphState publish(Function<GraphState, List<Event>> make) {
        AtomicReference<GraphState> after = new AtomicReference<>();
        for (int lost = 0; lost < MAX_LOST_SLOTS; lost++) {
            boolean won = coordinator.withTurn(newest -> {
                List<Event> events = make.apply(newest);
                byte[] entry = Encoder.entry(events);
                GraphState next = newest;
                for (Event event : events) {
                    next = next.apply(event, Map.of());
                }
                next = next.entered(entry.length);
                after.set(next);
                return switch (coordinator.publish(next, entry)) {
                    case WON -> true;
                    case LOST -> false;
                    case UNKNOWN ->
                        throw new GraphException(
                                ErrorCode.COMMIT_UNKNOWN,
                                "the commit log failed to sync, so the cleanup may or may not have removed history; it deleted no file");
                };
            });
            if (won) {
                return Objects.requireNonNull(after.get());
            }
        }
        throw new GraphException(
                ErrorCode.OVERLOADED, "other processes kept committing first; the cleanup deleted no file");
    }

    private static void pause(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new GraphException(
                    ErrorCode.CANCELLED, "the cleanup was interrupted; it has removed history, but deleted no file");
        }
    }
}
