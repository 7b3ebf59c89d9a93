package omnigraph.cli;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * What clients were told, and when, on one clock. A series is a number that each of its writes raises by one, so the
 * writes that ended before a read, and those that began before its end, bound what it may see.
 */
final class ClientHistory {
    /** From its first attempt to its acknowledgement. {@code effect} names what it must leave behind, once. */
    record Write(String series, long start, long end, String commit, String effect) {}

    record Read(String series, long start, long end, long value) {}

    final Queue<Write> writes = new ConcurrentLinkedQueue<>();
    final Queue<Read> reads = new ConcurrentLinkedQueue<>();

    /** Call it once every write has been acknowledged, with the commits and effects that the graph then has. */
    List<String> faults(Collection<String> commits, Collection<String> effects) {
        List<String> faults = new ArrayList<>();
        compare("commit", writes.stream().map(Write::commit).toList(), commits, faults);
        compare("effect", writes.stream().map(Write::effect).toList(), effects, faults);
        reads.forEach(read -> judge(read, faults));
        return faults;
    }

    private static void compare(String kind, List<String> acknowledged, Collection<String> found, List<String> faults) {
        Multiset<String> told = HashMultiset.create(acknowledged), kept = HashMultiset.create(found);
        Multisets.difference(told, kept).forEach(one -> faults.add("lost: the %s %s".formatted(kind, one)));
        Multisets.difference(kept, told).forEach(one -> faults.add("doubled: the %s %s".formatted(kind, one)));
    }

    private void judge(Read read, List<String> faults) {
        long acknowledged = 0, begun = 0;
        for (Write write : writes) {
            if (write.series.equals(read.series)) {
                acknowledged += write.end < read.start ? 1 : 0;
                begun += write.start < read.end ? 1 : 0;
            }
        }
        long seenEarlier = reads.stream()
                .filter(other -> other.end < read.start && other.series.equals(read.series))
                .mapToLong(Read::value)
                .max()
                .orElse(0);
        if (read.value < acknowledged) {
            faults.add("stale: %s began after %d writes were acknowledged".formatted(read, acknowledged));
        } else if (read.value < seenEarlier) {
            faults.add("stale: %s began after another read had seen %d".formatted(read, seenEarlier));
        } else if (read.value > begun) {
            faults.add("invented: %s ended when only %d writes had begun".formatted(read, begun));
        }
    }
}
