package omnigraph.graph.reclaim;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Ledger;
import omnigraph.graph.state.Position;
import org.roaringbitmap.RoaringBitmap;

/** The ancestry of some tips, reduced to the commits where lines part or join. */
final class Skeleton {
    private final Ledger ledger;
    private final Collection<Position> tips;

    /** By line and generation. */
    private final Map<String, NavigableMap<Long, Joint>> joints = new HashMap<>();

    private static final class Joint {
        final Position position;
        final List<Joint> parents = new ArrayList<>(2);
        int childrenLeft;

        /** The tips and bases that descend from it, by their numbers. */
        RoaringBitmap heirs = new RoaringBitmap();

        int mostHeirsOfOneChild;

        Joint(Position position) {
            this.position = position;
        }

        void follows(Joint parent) {
            parents.add(parent);
            parent.childrenLeft++;
        }
    }

    Skeleton(Ledger ledger, Collection<Position> tips) {
        this.ledger = ledger;
        this.tips = tips;
        Map<String, Long> explored = new HashMap<>();
        for (Deque<Position> open = new ArrayDeque<>(tips); !open.isEmpty(); ) {
            Position at = open.pop();
            long seen = explored.getOrDefault(at.line(), 0L);
            joint(at);
            if (at.generation() > seen) {
                explored.put(at.line(), at.generation());
                explore(at, seen, open);
            }
        }
        joints.forEach(this::linkFirstParents);
    }

    Set<String> lines() {
        return joints.keySet();
    }

    /**
     * The tips, every merge base of two tips, and every merge base of two such bases. Call it once.
     *
     * <p>A commit is a base of two of its heirs only if none of its children has both. So it can be one only if it has more
     * heirs than any one child, which a single pass from the tips down tells for all pairs at once. A commit with three
     * children or more may pass that test and be no base.
     */
    List<Position> meetings() {
        int numbered = 0;
        for (Position tip : tips) {
            joint(tip).heirs.add(numbered++);
        }
        Deque<Joint> ready = new ArrayDeque<>();
        joints.values()
                .forEach(line -> line.values().stream()
                        .filter(joint -> joint.childrenLeft == 0)
                        .forEach(ready::push));
        List<Position> meetings = new ArrayList<>();
        while (!ready.isEmpty()) {
            Joint joint = ready.pop();
            if (joint.heirs.getCardinality() > joint.mostHeirsOfOneChild) {
                meetings.add(joint.position);
                joint.heirs.add(numbered++);
            }
            for (Joint parent : joint.parents) {
                parent.heirs.or(joint.heirs);
                parent.mostHeirsOfOneChild = Math.max(parent.mostHeirsOfOneChild, joint.heirs.getCardinality());
                if (--parent.childrenLeft == 0) {
                    ready.push(parent);
                }
            }
            joint.heirs = new RoaringBitmap();
        }
        return meetings;
    }

    private void explore(Position at, long seen, Deque<Position> open) {
        Commit fork = ledger.line(at.line()).fork();
        if (seen == 0 && fork != null) {
            open.push(fork.position());
        }
        for (Ledger.Junction merge : ledger.merges(seen, at)) {
            joint(new Position(at.line(), merge.generation())).follows(joint(merge.merged()));
            open.push(merge.merged());
        }
    }

    private void linkFirstParents(String line, NavigableMap<Long, Joint> own) {
        Commit fork = ledger.line(line).fork();
        Joint previous = fork == null ? null : joint(fork.position());
        for (Joint joint : own.values()) {
            if (previous != null) {
                joint.follows(previous);
            }
            previous = joint;
        }
    }

    private Joint joint(Position position) {
        return joints.computeIfAbsent(position.line(), _ -> new TreeMap<>())
                .computeIfAbsent(position.generation(), _ -> new Joint(position));
    }
}
