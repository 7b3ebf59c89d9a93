package omnigraph.graph.merge;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import omnigraph.graph.state.Ancestry;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Ledger;
import omnigraph.graph.state.Position;
import org.jspecify.annotations.Nullable;

/** Ranks the bases of a criss-cross: by least summed distance to the heads, then greatest depth, then smallest id. */
record BaseOrder(Ledger ledger) {
    private record Ranked(Commit base, long distance) {}

    private record Reached(Position at, long distance) {
        long distanceTo(long generation) {
            return distance + at.generation() - generation;
        }
    }

    List<Position> bestFirst(List<Position> bases, Commit source, Commit target) {
        if (bases.size() == 1) {
            return bases;
        }
        return bases.stream()
                .map(base ->
                        new Ranked(ledger.committed(base).commit(), distance(source, base) + distance(target, base)))
                .sorted(Comparator.comparingLong(Ranked::distance)
                        .thenComparingLong(ranked -> -ranked.base.generation())
                        .thenComparing(ranked -> ranked.base.id()))
                .map(ranked -> ranked.base.position())
                .toList();
    }

    /** The shortest path by either parent. It steps from junction to junction, not from commit to commit. */
    private long distance(Commit head, Position base) {
        Ancestry ancestry = new Ancestry(ledger);
        Queue<Reached> open = new PriorityQueue<>(Comparator.comparingLong(Reached::distance));
        Map<String, Reached> lastOnLine = new HashMap<>();
        open.add(new Reached(head.position(), 0));
        while (true) {
            Reached next = open.remove();
            Position at = next.at;
            if (at.equals(base)) {
                return next.distance;
            }
            if (covers(lastOnLine.get(at.line()), next) || !ancestry.isAncestor(base, at)) {
                continue;
            }
            lastOnLine.put(at.line(), next);
            Commit fork = ledger.line(at.line()).fork();
            if (at.line().equals(base.line())) {
                open.add(new Reached(base, next.distanceTo(base.generation())));
            } else if (fork != null) {
                open.add(new Reached(fork.position(), next.distanceTo(fork.generation())));
            }
            for (Ledger.Junction merge : ledger.merges(lastWithout(base, at), at)) {
                open.add(new Reached(merge.merged(), next.distanceTo(merge.generation()) + 1));
            }
        }
    }

    private static boolean covers(@Nullable Reached earlier, Reached later) {
        long generation = later.at.generation();
        return earlier != null
                && earlier.at.generation() >= generation
                && earlier.distanceTo(generation) <= later.distance;
    }

    /** The generation on this commit's line after which every commit descends from the base. */
    private long lastWithout(Position base, Position descendant) {
        Ancestry ancestry = new Ancestry(ledger);
        long without = ledger.line(descendant.line()).forkGeneration();
        for (long with = descendant.generation(); with - without > 1; ) {
            long middle = without + (with - without) / 2;
            if (ancestry.isAncestor(base, new Position(descendant.line(), middle))) {
                with = middle;
            } else {
                without = middle;
            }
        }
        return without;
    }
}
