package omnigraph.graph.reclaim;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import omnigraph.graph.state.Branch;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.Floor;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Ledger;
import omnigraph.graph.state.Line;
import omnigraph.graph.state.Position;
import omnigraph.graph.state.Positions;
import omnigraph.graph.state.Positions.Run;
import org.jspecify.annotations.Nullable;

/** Decides which commits of one state stay, and how each is to be read once the others have gone. */
final class Retention {
    /** About what an anchor and a commit take beyond their rows. */
    private static final int ANCHOR_BYTES = 1024;

    private static final int COMMIT_BYTES = 256;

    private final GraphState state;
    private final Ledger ledger;
    private final Positions existing = new Positions();
    private final Positions retained = new Positions();
    private final Set<Position> tips = new HashSet<>();
    private final Set<String> lines = new HashSet<>();

    Retention(GraphState state, CleanupOptions options) {
        this.state = state;
        this.ledger = state.ledger();
        for (Branch branch : ledger.branches("")) {
            lines.add(branch.line());
            keepFork(ledger.line(branch.line()));
            keepNewest(branch.head().position(), options.keep());
        }
        Instant now = Instant.now();
        for (Commit commit : ledger.commits()) {
            existing.add(commit.position());
            Duration age = Duration.between(Instant.EPOCH.plus(commit.createdAtMicros(), ChronoUnit.MICROS), now);
            consider(commit, options.olderThan().isPositive() && age.compareTo(options.olderThan()) < 0);
        }
        // An earlier cleanup may have removed some of these, or of the bases.
        retained.retainAll(existing);
        retained.runs().forEach(this::addTips);
        new Skeleton(ledger, tips).meetings().forEach(retained::add);
        retained.retainAll(existing);
    }

    Positions retained() {
        return retained;
    }

    long removed() {
        return existing.size() - retained.size();
    }

    Floor floor() {
        List<Run> runs = retained.runs();
        Positions bridged = new Positions();
        List<Position> anchored = new ArrayList<>();
        Run before = null;
        for (Run run : runs) {
            Position parent = ledger.parent(run.start());
            if (parent != null && !retained.contains(parent) && ledger.anchoredAt(run.start()) != run.first()) {
                Run gap = gapBefore(run, before);
                if (gap != null && isWorthBridging(gap, run.start())) {
                    bridged.add(gap);
                } else {
                    anchored.add(run.start());
                }
            }
            before = run;
        }
        Set<String> needed = new HashSet<>(lines);
        needed.addAll(new Skeleton(ledger, runs.stream().map(Run::end).toList()).lines());
        for (String line : List.copyOf(needed)) {
            needed.add(ledger.line(line).home());
        }
        return new Floor(retained, bridged, anchored, needed);
    }

    /**
     * Any retained commit may yet be merged: by a merge that is under way, or from a branch that starts there. It meets
     * other lines where the last merge before it does.
     */
    private void addTips(Run run) {
        tips.add(run.start());
        tips.add(run.end());
        for (Ledger.Junction merge : ledger.merges(run.first(), run.end())) {
            tips.add(new Position(run.line(), merge.generation()));
        }
    }

    private void keepNewest(Position head, long commits) {
        Position at = head;
        for (long left = commits; at != null && left > 0; ) {
            Line line = ledger.line(at.line());
            long taken = Math.min(left, at.generation() - line.forkGeneration());
            retained.add(new Run(at.line(), at.generation() - taken + 1, at.generation()));
            left -= taken;
            at = line.fork() == null ? null : line.fork().position();
        }
    }

    private void consider(Commit commit, boolean isYoung) {
        boolean stays = switch (commit.kind()) {
            case PUBLISHED -> isYoung;
            case UNPUBLISHED -> state.canPublish(commit);
            case UNATTACHED ->
                isYoung
                        || ledger.isLive(
                                commit.branch(), ledger.line(commit.line()).home());
        };
        if (!stays) {
            return;
        }
        retained.add(commit.position());
        // That was the head until this commit, however old it is, and the commit's changes are those against it.
        Position parent = ledger.parent(commit.position());
        if (parent != null) {
            retained.add(parent);
        }
        Event.Merge merge = commit.kind() == Commit.Kind.UNPUBLISHED
                ? ledger.committed(commit.position()).merge()
                : null;
        if (merge != null) {
            // Once it is published, its branch meets others where this parent does.
            tips.add(merge.parent());
        }
    }

    private void keepFork(Line line) {
        if (line.fork() != null) {
            retained.add(line.fork().position());
        }
    }

    /** The removed commits between the run and a retained commit of its line, or its fork. Null if there is neither. */
    private @Nullable Run gapBefore(Run run, @Nullable Run before) {
        if (before != null && before.line().equals(run.line())) {
            return new Run(run.line(), before.last() + 1, run.first() - 1);
        }
        Commit fork = ledger.line(run.line()).fork();
        return fork != null && retained.contains(fork.position())
                ? new Run(run.line(), fork.generation() + 1, run.first() - 1)
                : null;
    }

    /** An anchor copies the overlays, which thousands of fork points may share. A bridge must hold on to no file. */
    private boolean isWorthBridging(Run gap, Position next) {
        if (ledger.anchoredAt(next) >= gap.first()) {
            return false;
        }
        long room = ANCHOR_BYTES + state.headAt(next).overlayBytes();
        for (long generation = gap.first(); generation <= gap.last(); generation++) {
            Event.Committed removed = ledger.forReplay(new Position(gap.line(), generation));
            room -= COMMIT_BYTES + removed.bytes();
            if (room < 0 || removed.changes().stream().anyMatch(Event.TableChange.Rewritten.class::isInstance)) {
                return false;
            }
        }
        return true;
    }
}
