package omnigraph.graph.state;

import io.vavr.collection.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.table.Table;
import org.jspecify.annotations.Nullable;

/** The graph after one entry of the log. Immutable: only {@link #apply} sets fields, on a copy that nobody else has. */
public final class GraphState {
    /** Beyond these, heads go to a cache from which they can be evicted. */
    private static final int MAX_HOT_HEADS = 32;

    private final Heads heads;
    private long sequence;
    private Epochs epochs;
    private Checkpoint checkpoint;
    private long logBytes;
    private Ledger ledger;
    /** By name: {@code main}, and the branches that were last written. */
    private HashMap<String, Head> hot = HashMap.empty();
    /** By key, those since the checkpoint. */
    private HashMap<String, Logged> receipts = HashMap.empty();

    private long writes;
    private long removals;

    record Logged(Receipt receipt, long sequence) {}

    GraphState(Checkpoint checkpoint, Ledger ledger, Heads heads) {
        this.sequence = checkpoint.sequence();
        this.logBytes = checkpoint.logBytes();
        this.epochs = checkpoint.epochs();
        this.checkpoint = checkpoint;
        this.ledger = ledger;
        this.heads = heads;
    }

    public long sequence() {
        return sequence;
    }

    public Epochs epochs() {
        return epochs;
    }

    public Checkpoint checkpoint() {
        return checkpoint;
    }

    /** About how much of the log a process must replay to open the graph. */
    public long bytesSinceCheckpoint() {
        return logBytes - checkpoint.logBytes();
    }

    long logBytes() {
        return logBytes;
    }

    public Ledger ledger() {
        return ledger;
    }

    /** Grows with each event that is not upkeep. Comparable only within one handle. */
    public long writes() {
        return writes;
    }

    /** The same for the events that remove commits. */
    public long removals() {
        return removals;
    }

    public Head head(String branch) {
        return head(branch, Blocking.ALLOWED);
    }

    public Head head(String name, Blocking blocking) {
        Head head = hotHead(name);
        if (head == null) {
            Branch branch = branch(name, blocking);
            head = heads.ofBranch(branch.line(), branch.head().id());
            if (head == null) {
                blocking.check();
                head = heads.load(branch, ledger, this::hotHead);
            }
        }
        return head;
    }

    public boolean hasBranch(String name, Blocking blocking) {
        return hot.containsKey(name) || ledger.branch(name, blocking) != null;
    }

    public Branch branch(String name, Blocking blocking) {
        Branch branch = ledger.branch(name, blocking);
        if (branch == null) {
            throw branchNotFound(name);
        }
        return branch;
    }

    /** For a handle that was opened for one release of a cluster's graph, whose policy and queries it goes with. */
    public void checkRelease(@Nullable String release, Blocking blocking) {
        if (release != null && !release.equals(ledger.release(blocking))) {
            throw new GraphException(ErrorCode.REDEPLOYED, "a deployment has just changed the graph; try again");
        }
    }

    /** Fails for the {@code main} of a cluster's graph. */
    public void checkSchemaMayChange(String branch) {
        if (branch.equals(Commit.MAIN) && ledger.release(Blocking.ALLOWED) != null) {
            throw GraphException.invalidInput(
                    "this graph belongs to a cluster, so only a deployment changes the schema of main; edit its .pg file and run `omnigraph cluster apply`");
        }
    }

    public static GraphException branchNotFound(String name) {
        return new GraphException(ErrorCode.NOT_FOUND, "branch '%s' not found".formatted(name));
    }

    /** A commit that can be read. An unpublished one cannot, once its branch has moved. */
    public Commit commit(String id) {
        Commit commit = ledger.commit(id);
        if (commit == null && ledger.mayHaveRemoved(id)) {
            throw commitNotRetained(id);
        }
        if (commit == null || (commit.kind() == Commit.Kind.UNPUBLISHED && !canPublish(commit))) {
            throw commitNotFound(id);
        }
        return commit;
    }

    public static GraphException commitNotFound(String id) {
        return new GraphException(ErrorCode.NOT_FOUND, "commit %s not found".formatted(Values.describe(id)));
    }

    public static GraphException commitNotRetained(String id) {
        return new GraphException(
                ErrorCode.NOT_RETAINED,
                "commit %s is not retained; cleanup has removed that part of the history".formatted(id));
    }

    /** Refuses an event that builds on a removed commit. Only its writer may ask: what the log holds is applied. */
    public void checkRevivesNothing(Event event) {
        String builtOn = null;
        if (event instanceof Event.Forked(Line line)) {
            builtOn = Objects.requireNonNull(line.fork()).id();
        } else if (event instanceof Event.Committed committed) {
            builtOn = committed.commit().mergedParent();
        }
        if (builtOn != null && epochs.current() > 0 && ledger.commit(builtOn) == null) {
            throw commitNotRetained(builtOn);
        }
    }

    /** Whether the branch is still where this unpublished commit would follow. */
    public boolean canPublish(Commit unpublished) {
        Branch branch = ledger.branch(unpublished.branch(), Blocking.ALLOWED);
        return branch != null
                && branch.line().equals(ledger.line(unpublished.line()).home())
                && branch.head().id().equals(unpublished.parent());
    }

    /** The graph as any retained commit left it. */
    public Head headAt(Position position) {
        Head head = heads.replay(position, ledger, this::hotHead);
        Ledger.retained(ledger.commit(head.commit().id()));
        heads.keepPast(head);
        return head;
    }

    /** A commit in the very files that this anchor names. */
    public Head headOf(Anchor anchor) {
        return Head.of(anchor, ledger.line(anchor.commit().line()), heads.files());
    }

    public DataFiles files() {
        return heads.files();
    }

    /** Null unless the commit is published and its head is in memory. Never blocks. */
    public @Nullable Head headIfKnown(String commit) {
        Head head = heads.past(commit);
        if (head == null) {
            head = hot.values()
                    .find(current -> current.commit().id().equals(commit))
                    .getOrNull();
        }
        return head != null && head.commit().kind() == Commit.Kind.PUBLISHED ? head : null;
    }

    /** The commits that lead from an earlier head of a branch to its head here, oldest first. */
    public List<Event.Committed> since(Head earlier) {
        return eachSince(earlier).toList();
    }

    /** The same, each read when it is reached. */
    public Stream<Event.Committed> eachSince(Head earlier) {
        Line line = earlier.line();
        Branch now = branch(line.branch(), Blocking.ALLOWED);
        if (!now.line().equals(line.id())) {
            throw new GraphException(
                    ErrorCode.NOT_FOUND,
                    "branch '%s' was deleted, and created anew, while this write ran".formatted(line.branch()));
        }
        return LongStream.rangeClosed(
                        earlier.commit().generation() + 1, now.head().generation())
                .mapToObj(generation -> ledger.committed(new Position(line.id(), generation)));
    }

    /** The same, or null if a cleanup has removed any of them. */
    public @Nullable List<Event.Committed> sinceIfRetained(Head earlier) {
        try {
            return since(earlier);
        } catch (GraphException failure) {
            if (failure.code() == ErrorCode.NOT_RETAINED) {
                return null;
            }
            throw failure;
        }
    }

    /**
     * The state after one more event of the next entry, which {@link #entered} then completes.
     *
     * @param results by type id, such tables as the event's writer has already built
     */
    public GraphState apply(Event event, Map<Integer, Table> results) {
        GraphState next = copy();
        long entry = sequence + 1;
        switch (event) {
            case Event.Committed committed -> {
                next.ledger = ledger.with(committed, entry);
                next.follow(committed, results);
            }
            case Event.Forked(Line line) -> {
                next.ledger = ledger.with(line, entry);
                keepFork(line);
            }
            case Event.BranchDeleted(String name) -> {
                next.ledger = ledger.withoutBranch(name, entry);
                next.hot = hot.remove(name);
            }
            case Event.Dropped dropped -> {
                next.ledger = ledger.without(dropped, entry);
                next.removals++;
            }
            case Receipt receipt -> next.receipts = receipts.put(receipt.key(), new Logged(receipt, entry));
            case Event.Folded(Anchor anchor) -> {
                next.ledger = ledger.with(anchor, entry);
                next.rebase(anchor, results);
                return next;
            }
            case Event.Checkpointed(Checkpoint newer) -> {
                // One that was saved before a cleanup would bring back what that removed.
                boolean stands = newer.sequence() > checkpoint.sequence()
                        && newer.epochs().current() == epochs.current();
                return stands ? next.startAt(newer) : this;
            }
            case Event.Reclaimed(Checkpoint pruned) -> {
                // No head is carried over, since it may hold its commit in files that the ledger no longer names.
                return new GraphState(pruned, ledger.restored(pruned), new Heads(heads.files())).replacing(this);
            }
            case Event.Deployed deployed -> next.ledger = ledger.with(deployed, entry);
            case Event.Expired(long epoch) -> next.epochs = epochs.closedBefore(epoch);
        }
        next.writes++;
        return next;
    }

    /** Completes an entry of this size. */
    public GraphState entered(int entryBytes) {
        GraphState next = copy();
        next.sequence++;
        next.logBytes += entryBytes;
        return next;
    }

    /** This restored state, as the one that follows another in the same handle. */
    GraphState replacing(GraphState earlier) {
        GraphState next = warm();
        next.writes = earlier.writes + 1;
        next.removals = earlier.removals + 1;
        return next;
    }

    /** The same state, with the head of {@code main} in memory for good. */
    GraphState warm() {
        GraphState next = copy();
        if (sequence > 0 && !hot.containsKey(Commit.MAIN)) {
            next.hot = hot.put(
                    Commit.MAIN,
                    heads.replay(branch(Commit.MAIN, Blocking.ALLOWED).head().position(), ledger, this::hotHead));
        }
        return next;
    }

    HashMap<String, Logged> receipts() {
        return receipts;
    }

    private @Nullable Head hotHead(String branch) {
        return hot.get(branch).getOrNull();
    }

    /** Null unless the branch is at this commit and its head is in memory. */
    private @Nullable Head inMemory(String branch, String line, @Nullable String commit) {
        Head head = hotHead(branch);
        return head != null ? head : heads.ofBranch(line, commit);
    }

    /** A branch that nobody here is using stays a pointer. */
    private void follow(Event.Committed committed, Map<Integer, Table> results) {
        Commit commit = committed.commit();
        if (commit.parent() == null) {
            heat(Head.first(committed, heads.files()));
        } else if (commit.kind() == Commit.Kind.PUBLISHED) {
            Head parent = inMemory(commit.branch(), commit.line(), commit.parent());
            if (parent != null) {
                heat(parent.apply(committed, results));
            }
        }
    }

    private void rebase(Anchor anchor, Map<Integer, Table> results) {
        Branch branch = ledger.branch(anchor.commit().branch(), Blocking.ALLOWED);
        if (branch != null && branch.line().equals(anchor.commit().line())) {
            Head head = inMemory(branch.name(), branch.line(), branch.head().id());
            if (head != null) {
                heat(head.startingFrom(anchor, results));
            }
        }
    }

    /** A fork is where its branch starts, and most likely the base of its merge. */
    private void keepFork(Line line) {
        Commit fork = Objects.requireNonNull(line.fork());
        Head source = hotHead(Objects.requireNonNull(line.from()));
        if (source == null || !source.commit().equals(fork)) {
            source = heads.ofBranch(fork.line(), fork.id());
        }
        if (source != null) {
            heads.keepPast(source);
        }
    }

    private void heat(Head head) {
        if (hot.size() >= MAX_HOT_HEADS && !hot.containsKey(head.line().branch())) {
            hot.remove(Commit.MAIN).values().forEach(heads::keepOfBranch);
            hot = hot.filterKeys(Commit.MAIN::equals);
        }
        hot = hot.put(head.line().branch(), head);
    }

    private GraphState startAt(Checkpoint newer) {
        checkpoint = newer;
        ledger = ledger.savedAs(newer);
        receipts = receipts.filterValues(logged -> logged.sequence > newer.sequence());
        return this;
    }

    private GraphState copy() {
        GraphState copy = new GraphState(checkpoint, ledger, heads);
        copy.sequence = sequence;
        copy.epochs = epochs;
        copy.logBytes = logBytes;
        copy.hot = hot;
        copy.receipts = receipts;
        copy.writes = writes;
        copy.removals = removals;
        return copy;
    }
}
