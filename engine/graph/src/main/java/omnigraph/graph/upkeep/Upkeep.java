package omnigraph.graph.upkeep;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Checkpoints;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.TableState;
import omnigraph.graph.write.CommitQueue;
import omnigraph.graph.write.Proposal;
import omnigraph.graph.write.Write;
import org.slf4j.LoggerFactory;

/** Folds and checkpoints when the writes of this process make them due. */
public final class Upkeep implements AutoCloseable {
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(5);

    private final Coordinator coordinator;
    private final Checkpoints checkpoints;
    private final CommitQueue queue;
    private final long overlayBytes;
    private final long checkpointBytes;
    private final ScheduledThreadPoolExecutor worker;
    private final AtomicBoolean scheduled = new AtomicBoolean();

    public Upkeep(
            Coordinator coordinator,
            Checkpoints checkpoints,
            CommitQueue queue,
            long overlayBytes,
            long checkpointBytes,
            ThreadFactory threads) {
        this.coordinator = coordinator;
        this.checkpoints = checkpoints;
        this.queue = queue;
        this.overlayBytes = overlayBytes;
        this.checkpointBytes = checkpointBytes;
        this.worker = new ScheduledThreadPoolExecutor(1, threads, (_, _) -> {});
        worker.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Starts whatever this state makes due. Never blocks. */
    public void consider(GraphState state) {
        boolean due = state.bytesSinceCheckpoint() > checkpointBytes
                || state.heads().exists(branch -> branch._2.overlayBytes() > overlayBytes);
        if (due && scheduled.compareAndSet(false, true)) {
            worker.execute(this::runInBackground);
        }
    }

    /** Folds every overlay and saves a checkpoint, now. */
    public synchronized void runAll() {
        coordinator.fresh(Blocking.ALLOWED).heads().values().forEach(head -> foldDownTo(head, 0));
        checkpoint();
    }

    /** Finishes what is under way, so that a process that lives for one write still does its share. */
    @Override
    public void close() {
        worker.close();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Clearing the flag cannot fail.
    private void runInBackground() {
        try {
            runDue();
            scheduled.set(false);
            consider(coordinator.current());
        } catch (RuntimeException | Error failure) {
            LoggerFactory.getLogger(Upkeep.class)
                    .warn("Upkeep failed and will be tried again; no data is lost", failure);
            worker.schedule(() -> scheduled.set(false), PAUSE_AFTER_FAILURE.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private synchronized void runDue() {
        for (Head head : coordinator.fresh(Blocking.ALLOWED).heads().values()) {
            if (head.overlayBytes() > overlayBytes) {
                // Tiny overlays stay, since a file apiece would cost more than they do.
                foldDownTo(head, overlayBytes / 4);
            }
        }
        if (coordinator.current().bytesSinceCheckpoint() > checkpointBytes) {
            checkpoint();
        }
    }

    private void foldDownTo(Head head, long bytes) {
        List<TableState> largestFirst = head.catalog().types().stream()
                .map(head::state)
                .sorted(Comparator.comparingLong(TableState::overlayBytes).reversed())
                .toList();
        long left = head.overlayBytes();
        for (int i = 0; left > bytes; i++) {
            queue.submitPastCapacity(Fold.prepare(head, largestFirst.get(i).type()))
                    .await();
            left -= largestFirst.get(i).overlayBytes();
        }
    }

    private void checkpoint() {
        var saved = new Event.Checkpointed(checkpoints.save(coordinator.current()));
        queue.submitPastCapacity(_ -> new Write.Attempt<>(Proposal.of(saved), saved))
                .await();
    }
}
