package omnigraph.dataplane;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Collection;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import org.jspecify.annotations.Nullable;

/** Keeps one event loop's connections within its part of {@code connections_max}. A newcomer always gets in. */
final class Crowd {
    /** Choosing looks at every connection, so it makes room for more than one. */
    private static final int CLOSED_ONE_IN = 64;

    private final long most;

    Crowd(Limits limits, int loops) {
        long all = limits.get(Limit.CONNECTIONS_MAX);
        if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system) {
            // The rest is for the graph's files.
            all = Math.min(all, system.getMaxFileDescriptorCount() / 4 * 3);
        }
        most = Math.ceilDiv(all, loops);
    }

    /** Closes connections of the actor that has the most, first those that have longest done nothing. */
    void makeRoomAmong(Collection<Connection> open) {
        if (open.size() < most) {
            return;
        }
        Multiset<@Nullable String> held = HashMultiset.create();
        open.forEach(connection -> held.add(connection.actor()));
        open.stream()
                .sorted(comparingInt((Connection connection) -> -held.count(connection.actor()))
                        .thenComparing(Connection.LEAST_MISSED_FIRST))
                .limit(Math.ceilDiv(open.size(), CLOSED_ONE_IN))
                .toList()
                .forEach(Connection::dismiss);
    }
}
