package omnigraph.graph.state;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Who descends from whom, counting merged parents. A commit's ancestors on any one line are all those up to some
 * generation, and each merge records the generations that it raises. So no question here walks commits, and none looks at
 * what only the target has merged.
 */
public record Ancestry(Ledger ledger) {

    /**
     * Where two histories meet.
     *
     * @param bases the common ancestors that are not ancestors of another. There are several after a criss-cross
     * @param gained what a merge of the source into the target records: see {@link Event.Merge}
     */
    public record Meeting(List<Position> bases, Map<String, Long> gained) {}

    /** A commit counts as its own ancestor. */
    public boolean isAncestor(Position earlier, Position later) {
        return reach(later, earlier.line()) >= earlier.generation();
    }

    /** The newest generation of this line among the commit's ancestors, or 0. */
    public long reach(Position commit, String line) {
        for (Position at = commit; ; ) {
            if (at.line().equals(line)) {
                return at.generation();
            }
            Long merged = ledger.reach(at, line);
            Commit fork = ledger.line(at.line()).fork();
            if (merged != null || fork == null) {
                return merged == null ? 0 : merged;
            }
            at = fork.position();
        }
    }

    public Meeting meet(Position source, Position target) {
        Map<String, Long> common = new HashMap<>();
        Map<String, Long> gained = new HashMap<>();
        Deque<Position> open = new ArrayDeque<>(List.of(source));
        while (!open.isEmpty()) {
            Position at = open.pop();
            long shared = reach(target, at.line());
            if (shared > 0) {
                common.merge(at.line(), Math.min(shared, at.generation()), Math::max);
            }
            long seen = gained.getOrDefault(at.line(), shared);
            if (at.generation() > seen) {
                gained.put(at.line(), at.generation());
                addParents(at, seen, open);
            }
        }
        List<Position> candidates = common.entrySet().stream()
                .map(line -> new Position(line.getKey(), line.getValue()))
                .toList();
        return new Meeting(
                candidates.stream().filter(base -> isNewest(base, candidates)).toList(), gained);
    }

    /** Adds the parents, on other lines, of the commits after generation {@code seen} up to this one. */
    private void addParents(Position at, long seen, Deque<Position> open) {
        Commit fork = ledger.line(at.line()).fork();
        if (seen == 0 && fork != null) {
            open.push(fork.position());
        }
        for (Ledger.Junction merge : ledger.merges(seen, at)) {
            open.push(merge.merged());
        }
    }

    private boolean isNewest(Position base, List<Position> candidates) {
        return candidates.stream().noneMatch(other -> !other.equals(base) && isAncestor(base, other));
    }
}
