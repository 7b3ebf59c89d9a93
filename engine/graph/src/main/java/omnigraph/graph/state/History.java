package omnigraph.graph.state;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.storage.log.CommitLog;

/** Finds the graph as any commit left it, by replaying the log from the checkpoint before. */
public final class History {
    private static final int REMEMBERED_COMMITS = 16;

    private final Coordinator coordinator;
    private final CommitLog log;
    private final Checkpoints checkpoints;
    private final Cache<String, Head> remembered =
            Caffeine.newBuilder().maximumSize(REMEMBERED_COMMITS).build();

    public History(Coordinator coordinator, CommitLog log, Checkpoints checkpoints) {
        this.coordinator = coordinator;
        this.log = log;
        this.checkpoints = checkpoints;
    }

    public Head at(String commit, Blocking blocking) {
        Head head = remembered.getIfPresent(commit);
        if (head != null) {
            return head;
        }
        for (Head current : coordinator.current().heads().values()) {
            if (current.commit().id().equals(commit)) {
                return current;
            }
        }
        blocking.check();
        return remembered.get(commit, this::replayTo);
    }

    /** The commits that lead from {@code base} to the state's head of its branch, oldest first. */
    public List<Event.Committed> since(GraphState state, Commit base) {
        long count = state.head(base.branch()).commit().generation() - base.generation();
        List<Event.Committed> newestFirst = new ArrayList<>();
        for (var logged = state.recent().iterator(); newestFirst.size() < count && logged.hasNext(); ) {
            addIfAfter(base, logged.next().event(), newestFirst);
        }
        if (newestFirst.size() < count) {
            List<Event.Committed> older = new ArrayList<>();
            log.read(
                    checkpoints.find(state, base.id()).orElseThrow(),
                    Objects.requireNonNull(state.checkpoint()).sequence(),
                    entry -> Decoder.entry(entry.payload()).forEach(event -> addIfAfter(base, event, older)));
            newestFirst.addAll(older.reversed());
        }
        return newestFirst.reversed();
    }

    private static void addIfAfter(Commit base, Event event, List<Event.Committed> commits) {
        if (event instanceof Event.Committed later
                && later.commit().branch().equals(base.branch())
                && later.commit().generation() > base.generation()) {
            commits.add(later);
        }
    }

    private Head replayTo(String commit) {
        long sequence = checkpoints
                .find(coordinator.fresh(Blocking.ALLOWED), commit)
                .orElseThrow(() -> new GraphException(ErrorCode.NOT_FOUND, "commit '%s' not found".formatted(commit)));
        GraphState state = checkpoints.restoreBefore(sequence);
        List<CommitLog.Entry> entries = new ArrayList<>();
        log.read(state.sequence() + 1, sequence, entries::add);
        for (CommitLog.Entry entry : entries.subList(0, entries.size() - 1)) {
            state = Coordinator.replay(state, entry);
        }
        // The commit may be in the middle of its group.
        for (Event event : Decoder.entry(entries.getLast().payload())) {
            state = state.apply(event, Map.of());
            if (event instanceof Event.Committed committed
                    && committed.commit().id().equals(commit)) {
                return state.head(committed.commit().branch());
            }
        }
        throw new GraphException(ErrorCode.CORRUPT, "log entry %d lacks commit %s".formatted(sequence, commit));
    }
}
