package omnigraph.graph.state;

import com.github.f4b6a3.ulid.Ulid;
import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Records.Kind;
import omnigraph.storage.paged.PagedMap;
import org.jspecify.annotations.Nullable;

/** The graph's branches and history, as one entry of the log left them. Each lookup may read a few pages, and no more. */
public final class Ledger {
    private static final int GENERATION_DIGITS = 12;

    /** By name. */
    private static final Kind<Branch> BRANCHES = new Kind<>("b", Encoder::branch, Decoder::branch, true);
    /** By id. */
    static final Kind<Line> LINES = new Kind<>("l", Encoder::line, Decoder::line, true);
    /** By id. */
    static final Kind<Commit> COMMITS = new Kind<>("i", Encoder::commit, Decoder::commit, true);
    /** By line and generation. */
    static final Kind<Event.Committed> CHANGES = new Kind<>("c", Encoder::committed, Decoder::committed, false);
    /** By line, newest first, the generations that have an anchor. */
    static final Kind<Long> ANCHORED = new Kind<>("g", Encoder::number, Decoder::number, true);
    /** By line and generation. */
    static final Kind<Anchor> ANCHORS = new Kind<>("a", Encoder::anchor, Decoder::anchor, false);
    /** By line and generation. */
    static final Kind<Junction> MERGES = new Kind<>("m", Encoder::junction, Decoder::junction, true);
    /** By line and other line, newest first: how much of the other line the first has among its ancestors. */
    static final Kind<Long> REACH = new Kind<>("r", Encoder::number, Decoder::number, true);
    /** By the line of their branch and their id, the commits that are off that branch. */
    static final Kind<Commit> ASIDE = new Kind<>("s", Encoder::commit, Decoder::commit, true);

    /** Under {@link #LEAST} and {@link #GREATEST}, the ids between which lie all that cleanups have removed. */
    static final Kind<String> REMOVED = new Kind<>("x", Encoder::text, Decoder::text, true);

    static final String LEAST = "least";
    static final String GREATEST = "greatest";

    private static final Kind<Long> NEXT_SCHEMA_ID = new Kind<>("n", Encoder::number, Decoder::number, true);

    private static final Kind<String> RELEASE = new Kind<>("d", Encoder::text, Decoder::text, true);

    private final Records records;

    /** A merge commit's generation on its line, and the parent that it merged. */
    public record Junction(long generation, Position merged) {}

    private Ledger(Records records) {
        this.records = records;
    }

    static Ledger over(PagedMap saved) {
        return new Ledger(Records.over(saved));
    }

    public @Nullable Branch branch(String name, Blocking blocking) {
        return records.get(BRANCHES, name, blocking);
    }

    /** Those whose name starts with {@code prefix}, in the order of Java's strings. */
    public Iterable<Branch> branches(String prefix) {
        return records.scan(BRANCHES, prefix, "");
    }

    public Line line(String id) {
        return id.equals(Line.MAIN.id()) ? Line.MAIN : retained(records.get(LINES, id, Blocking.ALLOWED));
    }

    /** Whether the line is still that of its branch. */
    public boolean isLive(String branch, String line) {
        Branch now = branch(branch, Blocking.ALLOWED);
        return now != null && now.line().equals(line);
    }

    public @Nullable Commit commit(String id) {
        return commit(id, Blocking.ALLOWED);
    }

    public @Nullable Commit commit(String id, Blocking blocking) {
        return records.get(COMMITS, id, blocking);
    }

    /** Every retained commit, by id. */
    public Iterable<Commit> commits() {
        return records.scan(COMMITS, "", "");
    }

    /** Whether an id that no commit has could be that of a removed one. Ids sort by time, so few others could. */
    boolean mayHaveRemoved(String id) {
        String least = records.get(REMOVED, LEAST, Blocking.ALLOWED);
        String greatest = records.get(REMOVED, GREATEST, Blocking.ALLOWED);
        return least != null
                && greatest != null
                && Ulid.isValid(id)
                && Range.closed(least, greatest).contains(id);
    }

    public Event.Committed committed(Position position) {
        return retained(committedIfRetained(position));
    }

    public Event.@Nullable Committed committedIfRetained(Position position) {
        Event.Committed committed = records.get(CHANGES, ascending(position), Blocking.ALLOWED);
        return committed == null || commit(committed.commit().id()) == null ? null : committed;
    }

    /** The same even for a removed commit, if a later one needs its changes. The Blobs that they name may be gone. */
    public Event.Committed forReplay(Position position) {
        return retained(records.get(CHANGES, ascending(position), Blocking.ALLOWED));
    }

    /** The place of the first parent. Null for the graph's first commit. */
    public @Nullable Position parent(Position position) {
        Line line = line(position.line());
        if (position.generation() - 1 > line.forkGeneration()) {
            return new Position(line.id(), position.generation() - 1);
        }
        return line.fork() == null ? null : line.fork().position();
    }

    /** The place of the first-parent ancestor, or the commit itself, that has this generation. */
    public Position ancestorAt(Position position, long generation) {
        Line line = line(position.line());
        while (line.fork() != null && generation <= line.forkGeneration()) {
            line = line(line.fork().line());
        }
        return new Position(line.id(), generation);
    }

    /** Whether first parents alone lead from the later commit to the earlier, or the two are one. */
    public boolean isFirstParentAncestor(Commit earlier, Commit later) {
        return earlier.generation() <= later.generation()
                && ancestorAt(later.position(), earlier.generation()).equals(earlier.position());
    }

    /** The newest generation on the same line, up to this place, that has an anchor; or 0. */
    public long anchoredAt(Position position) {
        Long generation = first(records.scan(ANCHORED, group(position.line()), descending(position.generation())));
        return generation == null ? 0 : generation;
    }

    /** The generations of this line that have an anchor, newest first. */
    public Iterable<Long> anchored(String line) {
        return records.scan(ANCHORED, group(line), "");
    }

    public Anchor anchor(Position anchored) {
        return Objects.requireNonNull(records.get(ANCHORS, ascending(anchored), Blocking.ALLOWED));
    }

    /** The unpublished and unattached commits of a branch's line, by id, whether or not they can still be read. */
    public Iterable<Commit> aside(String home) {
        return records.scan(ASIDE, group(home), "");
    }

    /** The first id that no type or property has had, on any branch. */
    public int nextSchemaId() {
        return Math.toIntExact(Objects.requireNonNullElse(records.get(NEXT_SCHEMA_ID, "", Blocking.ALLOWED), 0L));
    }

    /** The digest that the last deployment named. Null if the graph is not a cluster's. */
    public @Nullable String release(Blocking blocking) {
        return records.get(RELEASE, "", blocking);
    }

    /** The merges of a line after this generation and up to this place, oldest first. Read as they are reached. */
    public Iterable<Junction> merges(long afterGeneration, Position last) {
        Iterable<Junction> later = records.scan(MERGES, group(last.line()), digits(afterGeneration + 1));
        return () -> Streams.stream(later)
                .takeWhile(merge -> merge.generation() <= last.generation())
                .iterator();
    }

    /** The newest generation of the other line that this line's own merges, up to this place, have brought in. */
    @Nullable
    Long reach(Position position, String otherLine) {
        return first(records.scan(REACH, group(position.line()) + group(otherLine), descending(position.generation())));
    }

    Ledger with(Event.Committed event, long sequence) {
        Commit commit = event.commit();
        Records next = records.put(COMMITS, commit.id(), commit, sequence)
                .put(CHANGES, ascending(commit.position()), event, sequence);
        next = commit.kind() == Commit.Kind.PUBLISHED
                ? next.put(BRANCHES, commit.branch(), new Branch(commit.branch(), commit.line(), commit), sequence)
                : next.put(ASIDE, group(line(commit.line()).home()) + commit.id(), commit, sequence);
        if (event.schema() != null && event.schema().identities().nextId() > nextSchemaId()) {
            next = next.put(
                    NEXT_SCHEMA_ID, "", (long) event.schema().identities().nextId(), sequence);
        }
        if (event.merge() != null) {
            var junction = new Junction(commit.generation(), event.merge().parent());
            next = next.put(MERGES, ascending(commit.position()), junction, sequence);
            for (Map.Entry<String, Long> gained : event.merge().gained().entrySet()) {
                String key = group(commit.line()) + group(gained.getKey()) + descending(commit.generation());
                next = next.put(REACH, key, gained.getValue(), sequence);
            }
        }
        return new Ledger(next);
    }

    Ledger with(Line line, long sequence) {
        Records next = records.put(LINES, line.id(), line, sequence);
        if (line.kind() == Commit.Kind.PUBLISHED) {
            var branch = new Branch(line.branch(), line.id(), Objects.requireNonNull(line.fork()));
            next = next.put(BRANCHES, line.branch(), branch, sequence);
        }
        return new Ledger(next);
    }

    Ledger with(Anchor anchor, long sequence) {
        Commit commit = anchor.commit();
        return new Ledger(records.put(ANCHORS, ascending(commit.position()), anchor, sequence)
                .put(ANCHORED, group(commit.line()) + descending(commit.generation()), commit.generation(), sequence));
    }

    Ledger with(Event.Deployed deployed, long sequence) {
        return new Ledger(records.put(RELEASE, "", deployed.release(), sequence));
    }

    Ledger withoutBranch(String name, long sequence) {
        return new Ledger(records.put(BRANCHES, name, null, sequence));
    }

    Ledger without(Event.Dropped dropped, long sequence) {
        Commit commit = dropped.commit();
        return new Ledger(records.put(COMMITS, commit.id(), null, sequence)
                .put(CHANGES, ascending(commit.position()), null, sequence)
                .put(ASIDE, group(dropped.home()) + commit.id(), null, sequence)
                .put(LINES, commit.line(), null, sequence));
    }

    Records records() {
        return records;
    }

    String save() {
        return records.save();
    }

    /** What the checkpoint holds, and nothing of this ledger. */
    Ledger restored(Checkpoint checkpoint) {
        return new Ledger(records.savedAs(checkpoint.ledger(), Long.MAX_VALUE));
    }

    Ledger savedAs(Checkpoint checkpoint) {
        return new Ledger(records.savedAs(checkpoint.ledger(), checkpoint.sequence()));
    }

    static <V> V retained(@Nullable V record) {
        if (record == null) {
            throw new GraphException(ErrorCode.NOT_RETAINED, "this needs a commit that cleanup has removed");
        }
        return record;
    }

    private static <V> @Nullable V first(Iterable<V> records) {
        var all = records.iterator();
        return all.hasNext() ? all.next() : null;
    }

    private static String group(String line) {
        return line + "/";
    }

    private static String ascending(Position position) {
        return group(position.line()) + digits(position.generation());
    }

    private static String descending(long generation) {
        return digits(~generation);
    }

    private static String digits(long number) {
        return HexFormat.of().toHexDigits(number, GENERATION_DIGITS);
    }
}
