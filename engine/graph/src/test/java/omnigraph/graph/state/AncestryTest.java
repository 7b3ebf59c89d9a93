package omnigraph.graph.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import omnigraph.storage.paged.PagedMap;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random forks and merges, partly saved in checkpoints, against sets of all ancestors. */
class AncestryTest {
    private final List<Commit> commits = new ArrayList<>();
    private final Map<Position, Set<Position>> ancestors = new HashMap<>();
    private Ledger ledger;
    private long sequence;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void basesAreTheNewestCommonAncestors(long seed, @TempDir Path root) {
        Random random = new Random(seed);
        ledger = Ledger.over(PagedMap.empty(ObjectStore.local(root)));
        add(Commit.first(), null, null);
        List<Line> lines = new ArrayList<>(List.of(Line.MAIN));
        List<Commit> heads = new ArrayList<>(commits);
        for (int step = 0; step < 150; step++) {
            int at = random.nextInt(lines.size());
            Commit other = commits.get(commits.size() - 1 - random.nextInt(Math.min(commits.size(), 12)));
            int choice = random.nextInt(20);
            if (choice == 0) {
                ledger = ledger.savedAs(new Checkpoint(sequence, 0, Epochs.FIRST, ledger.save(), List.of()));
            } else if (choice < 3) {
                lines.add(Line.ofBranch("b" + step, other.branch(), other));
                heads.add(other);
                ledger = ledger.with(lines.getLast(), ++sequence);
            } else {
                Commit head = heads.get(at);
                Commit merged =
                        choice < 12 && !ancestors.get(head.position()).contains(other.position()) ? other : null;
                heads.set(
                        at, add(head.childOn(lines.get(at), null, merged == null ? null : merged.id()), head, merged));
            }
        }

        int crissCrosses = 0;
        for (int pair = 0; pair < 600; pair++) {
            Position source = commits.get(random.nextInt(commits.size())).position();
            Position target = commits.get(random.nextInt(commits.size())).position();
            List<Position> bases = new Ancestry(ledger).meet(source, target).bases();
            assertThat(bases).containsExactlyInAnyOrderElementsOf(newestCommon(source, target));
            assertThat(new Ancestry(ledger).isAncestor(source, target))
                    .isEqualTo(ancestors.get(target).contains(source));
            crissCrosses += bases.size() > 1 ? 1 : 0;
        }
        assertThat(crissCrosses).isPositive();
    }

    private Commit add(Commit commit, Commit parent, Commit merged) {
        Set<Position> all = new HashSet<>(Set.of(commit.position()));
        Event.Merge merge = null;
        if (parent != null) {
            all.addAll(ancestors.get(parent.position()));
        }
        if (merged != null) {
            all.addAll(ancestors.get(merged.position()));
            merge = new Event.Merge(
                    merged.position(),
                    new Ancestry(ledger)
                            .meet(merged.position(), parent.position())
                            .gained());
        }
        ledger = ledger.with(new Event.Committed(commit, null, List.of(), merge), ++sequence);
        ancestors.put(commit.position(), all);
        commits.add(commit);
        return commit;
    }

    private Set<Position> newestCommon(Position first, Position second) {
        Set<Position> common = new HashSet<>(ancestors.get(first));
        common.retainAll(ancestors.get(second));
        for (Position later : Set.copyOf(common)) {
            common.removeIf(
                    earlier -> !earlier.equals(later) && ancestors.get(later).contains(earlier));
        }
        return common;
    }
}
