package omnigraph.graph.upkeep;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.WouldBlockException;
import omnigraph.graph.reclaim.Lease;
import omnigraph.graph.reclaim.Leases;
import omnigraph.graph.state.Branch;
import omnigraph.graph.state.Checkpoints;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.Line;
import omnigraph.graph.write.CommitQueue;
import omnigraph.graph.write.Proposal;
import omnigraph.graph.write.Published;
import omnigraph.graph.write.Write;
import org.slf4j.LoggerFactory;

/**
 * Folds and checkpoints when the writes of this process make them due. A job falls to the process whose entry takes its
 * measure past the bound, so that others do not repeat it. Should that process fail, it falls anew at each multiple.
 */
public final class Upkeep implements AutoCloseable {
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(5);

    /** A handle that has written leaves this much less behind it, since whoever opens the graph next must replay that. */
    private static final int STRICTER_AT_CLOSE = 16;

    /** Well short of the backlog at which a writer must fold. */
    private static final int MAX_TIMES_DUE_TO_WAIT = 3;

    private final Coordinator coordinator;
    private final Checkpoints checkpoints;
    private final CommitQueue queue;
    private final Leases leases;
    private final long overlayBytes;
    private final long checkpointBytes;
    private final ScheduledThreadPoolExecutor worker;
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final Set<String> dueBranches = ConcurrentHashMap.newKeySet();

    private volatile boolean checkpointFellToUs;
    private volatile boolean hasWritten;

    public Upkeep(
            Coordinator coordinator,
            Checkpoints checkpoints,
            CommitQueue queue,
            Leases leases,
            long overlayBytes,
            long checkpointBytes,
            ThreadFactory threads) {
        this.coordinator = coordinator;
        this.checkpoints = checkpoints;
        this.queue = queue;
        this.leases = leases;
        this.overlayBytes = overlayBytes;
        this.checkpointBytes = checkpointBytes;
        this.worker = new ScheduledThreadPoolExecutor(1, threads, (_, _) -> {});
        worker.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Starts whatever this entry has made due. Never blocks. */
    public void consider(Published entry) {
        hasWritten = true;
        for (Event event : entry.events()) {
            if (event instanceof Event.Committed committed
                    && mayFallToUs(entry, committed.commit().branch())) {
                dueBranches.add(committed.commit().branch());
            }
        }
        if (multiples(coordinator.replayCost(entry.after()), checkpointBytes)
                > multiples(coordinator.replayCost(entry.before()), checkpointBytes)) {
            checkpointFellToUs = true;
        }
        startIfDue();
    }

    /** Folds every overlay of every branch that has commits, and saves a checkpoint, now. */
    public synchronized void runAll() {
        coordinator.requireWritable();
        GraphState state = coordinator.fresh(Blocking.ALLOWED);
        try (Lease lease = leases.take(state)) {
            for (Branch branch : state.ledger().branches("")) {
                Head head = state.head(branch.name());
                if (hasOwnCommit(head) && head.overlayBytes() > 0) {
                    fold(head, 0, lease);
                }
            }
        }
        checkpoint();
    }

    /** Finishes what is under way, so that a process that lives for one write still does its share. */
    @Override
    public void close() {
        if (hasWritten) {
            worker.execute(this::leaveLittle);
        }
        worker.close();
    }

    private void startIfDue() {
        if ((checkpointFellToUs || !dueBranches.isEmpty()) && scheduled.compareAndSet(false, true)) {
            worker.execute(this::runInBackground);
        }
    }

    private boolean mayFallToUs(Published entry, String branch) {
        try {
            long after = timesDue(entry.after(), branch, overlayBytes, Blocking.FORBIDDEN);
            return after > 0 && after > timesDue(entry.before(), branch, overlayBytes, Blocking.FORBIDDEN);
        } catch (WouldBlockException _) {
            return true;
        }
    }

    /** What a branch has from {@code main} does not count, or every fork would fold those same rows again. */
    private static long timesDue(GraphState state, String branch, long room, Blocking blocking) {
        if (state.sequence() == 0 || !state.hasBranch(branch, blocking)) {
            return 0;
        }
        Head head = state.head(branch, blocking);
        if (head.line().equals(Line.MAIN)) {
            return Math.max(
                    multiples(head.overlayBytes(), room),
                    multiples(head.backlog().bytes() / 2, room));
        }
        return hasOwnCommit(head) ? multiples(head.backlog().bytesOffMain() / 2, room) : 0;
    }

    /** How many multiples of the bound lie below the amount. */
    private static long multiples(long amount, long bound) {
        return Math.max(0, amount - 1) / Math.max(1, bound);
    }

    private static boolean hasOwnCommit(Head head) {
        return head.commit().line().equals(head.line().id());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Clearing the flag cannot fail.
    private void runInBackground() {
        try {
            runDue(overlayBytes, checkpointBytes);
            scheduled.set(false);
            startIfDue();
        } catch (RuntimeException | Error failure) {
            LoggerFactory.getLogger(Upkeep.class)
                    .warn("Upkeep failed and will be tried again; no data is lost", failure);
            worker.schedule(() -> scheduled.set(false), PAUSE_AFTER_FAILURE.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void leaveLittle() {
        try {
            dueBranches.add(Commit.MAIN);
            checkpointFellToUs = true;
            runDue(overlayBytes / STRICTER_AT_CLOSE, checkpointBytes / STRICTER_AT_CLOSE);
        } catch (GraphException failure) {
            LoggerFactory.getLogger(Upkeep.class).debug("Upkeep is left to the next writer", failure);
        }
    }

    /** Neither a long list of branches nor one that keeps failing holds up the checkpoint, or the other branches. */
    private synchronized void runDue(long room, long logRoom) {
        // Fails if this handle can no longer write, before it stores files in a folder that may now be another graph's.
        coordinator.requireWritable();
        RuntimeException failed = null;
        for (String branch : Set.copyOf(dueBranches)) {
            dueBranches.remove(branch);
            try {
                if (foldIfDue(branch, room)
                        && timesDue(coordinator.current(), branch, overlayBytes, Blocking.ALLOWED) > 0) {
                    // Writes have filled it again meanwhile, and their entries passed no new multiple.
                    dueBranches.add(branch);
                }
            } catch (RuntimeException failure) {
                dueBranches.add(branch);
                failed = failure;
            }
            checkpointIfDue(logRoom);
        }
        checkpointIfDue(logRoom);
        if (failed != null) {
            throw failed;
        }
    }

    private boolean foldIfDue(String branch, long room) {
        GraphState state = coordinator.fresh(Blocking.ALLOWED);
        if (timesDue(state, branch, room, Blocking.ALLOWED) == 0) {
            return false;
        }
        try (Lease lease = leases.take(state)) {
            // Tiny overlays stay, since a file apiece would cost more than they do.
            return fold(state.head(branch), room / 4, lease);
        }
    }

    private void checkpointIfDue(long logRoom) {
        if (checkpointFellToUs) {
            if (coordinator.replayCost(coordinator.current()) > logRoom) {
                checkpoint();
            }
            checkpointFellToUs = coordinator.replayCost(coordinator.current()) > checkpointBytes;
        }
    }

    private boolean fold(Head head, long keptBytes, Lease lease) {
        Fold fold = Fold.prepare(head, keptBytes);
        // Searches would wait for these once the fold is published. Until then they have the old files.
        SearchIndexes.catchUp(
                fold.folded().values().stream()
                        .flatMap(SearchIndexes::missing)
                        .filter(index -> index.kind().isAwaited()),
                () -> canWait(head.line().branch()));
        return queue.submitPastCapacity(lease.guard(fold)).await();
    }

    private boolean canWait(String branch) {
        return timesDue(coordinator.current(), branch, overlayBytes, Blocking.ALLOWED) < MAX_TIMES_DUE_TO_WAIT;
    }

    private void checkpoint() {
        GraphState state = coordinator.likelyFresh();
        try (Lease _ = leases.take(state)) {
            var saved = new Event.Checkpointed(checkpoints.save(state));
            queue.submitPastCapacity(_ -> new Write.Attempt<>(Proposal.of(saved), saved))
                    .await();
        }
    }
}
