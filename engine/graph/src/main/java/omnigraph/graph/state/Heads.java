package omnigraph.graph.state;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import omnigraph.graph.table.DataFiles;
import org.jspecify.annotations.Nullable;

/**
 * Makes the head of any commit, and remembers some. Heads share most of their memory in ways that only the collector can
 * count, so they are held softly, and dropped when idle. A remembered head may be of a commit that lost its slot, so each
 * is used only for the very commit that it names.
 */
final class Heads {
    private static final Duration IDLE = Duration.ofMinutes(5);
    private static final int MAX_PAST = 16_384;
    /** A replay leaves a head this often, from which the branches that fork nearby start. */
    private static final int MILESTONE_COMMITS = 32;

    private final DataFiles files;
    /** By line, the last head seen of its branch. */
    private final Cache<String, Head> ofBranches =
            Caffeine.newBuilder().softValues().expireAfterAccess(IDLE).build();
    /** By commit id. */
    private final Cache<String, Head> past = Caffeine.newBuilder()
            .softValues()
            .expireAfterAccess(IDLE)
            .maximumSize(MAX_PAST)
            .build();

    Heads(DataFiles files) {
        this.files = files;
    }

    DataFiles files() {
        return files;
    }

    @Nullable
    Head ofBranch(String line, @Nullable String commit) {
        Head head = ofBranches.getIfPresent(line);
        return head != null && head.commit().id().equals(commit) ? head : null;
    }

    @Nullable
    Head past(String commit) {
        return past.getIfPresent(commit);
    }

    void keepOfBranch(Head head) {
        ofBranches.put(head.line().id(), head);
    }

    void keepPast(Head head) {
        past.put(head.commit().id(), head);
    }

    /** Those who ask together wait for one replay. */
    Head load(Branch branch, Ledger ledger, Function<String, @Nullable Head> hot) {
        return ofBranches
                .asMap()
                .compute(
                        branch.line(),
                        (line, known) -> known != null && known.commit().equals(branch.head())
                                ? known
                                : replay(branch.head().position(), ledger, hot).on(ledger.line(line)));
    }

    /** Goes back by first parents to a head that is in memory or anchored, and applies the commits since. */
    Head replay(Position wanted, Ledger ledger, Function<String, @Nullable Head> hot) {
        Deque<Event.Committed> path = new ArrayDeque<>();
        Head head = null;
        Position anchored = new Position("", 0);
        for (Position at = wanted; head == null; ) {
            Event.Committed committed = ledger.forReplay(at);
            head = inMemory(committed.commit(), hot);
            if (head != null) {
                break;
            }
            if (!anchored.line().equals(at.line())) {
                anchored = new Position(at.line(), ledger.anchoredAt(at));
            }
            if (at.equals(anchored)) {
                head = Head.of(ledger.anchor(at), ledger.line(at.line()), files);
                keepIfRetained(head, ledger);
            } else if (committed.commit().parent() == null) {
                head = Head.first(committed, files);
            } else {
                path.push(committed);
                at = Objects.requireNonNull(ledger.parent(at));
            }
        }
        for (Event.Committed committed : path) {
            Commit commit = committed.commit();
            if (!head.line().id().equals(commit.line())) {
                keepIfRetained(head, ledger);
                head = head.on(ledger.line(commit.line()));
            }
            head = head.apply(committed, Map.of());
            if (commit.generation() % MILESTONE_COMMITS == 0) {
                keepIfRetained(head, ledger);
            }
        }
        return head;
    }

    /** A replay may pass removed commits, which no reader may find here. */
    private void keepIfRetained(Head head, Ledger ledger) {
        if (ledger.commit(head.commit().id()) != null) {
            keepPast(head);
        }
    }

    private @Nullable Head inMemory(Commit commit, Function<String, @Nullable Head> hot) {
        Head head = hot.apply(commit.branch());
        if (head == null || !head.commit().equals(commit)) {
            head = ofBranch(commit.line(), commit.id());
        }
        if (head == null) {
            head = past(commit.id());
        }
        // An unpublished commit keeps its id when it is published.
        return head != null && head.commit().equals(commit) ? head : null;
    }
}
