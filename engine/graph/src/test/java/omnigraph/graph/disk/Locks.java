package omnigraph.graph.disk;

import java.nio.channels.OverlappingFileLockException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** POSIX locks between simulated processes, which real ones cannot be within one JVM. Not thread-safe. */
final class Locks {
    record Held(Mount owner, Platter.Node file, long position, long size, boolean shared) {
        boolean overlaps(Held other) {
            return file == other.file && position - other.position < other.size && other.position - position < size;
        }
    }

    private final List<Held> held = new ArrayList<>();

    boolean tryAcquire(Held wanted) {
        List<Held> rivals = held.stream().filter(wanted::overlaps).toList();
        if (rivals.stream().anyMatch(rival -> rival.owner() == wanted.owner())) {
            throw new OverlappingFileLockException();
        }
        return rivals.stream().allMatch(rival -> rival.shared() && wanted.shared()) && held.add(wanted);
    }

    boolean holds(Held lock) {
        return held.contains(lock);
    }

    void release(Predicate<Held> which) {
        held.removeIf(which);
    }
}
