package omnigraph.graph.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.graph.Watched;
import omnigraph.graph.state.Entries;
import omnigraph.graph.state.Event;
import omnigraph.storage.log.CommitLog;

/** What the instances have offered to the log, which outlasts the history that cleanups remove. */
final class Transcript {
    /** An entry in doubt stands unless another takes its slot. */
    private final Map<Long, byte[]> entries = new HashMap<>();

    private final Set<Long> won = new HashSet<>();
    private final Set<Long> retaken = new HashSet<>();

    /** It notes an entry before it is written: a crash frees the lock at once, so a rival may win before the victim returns. */
    CommitLog recording(CommitLog log) {
        return Watched.instead(CommitLog.class, log, "publish", arguments -> {
            long sequence = (Long) arguments[0];
            byte[] payload = (byte[]) arguments[1];
            return log.holdingOffRivals(() -> {
                noteOffer(log, sequence, payload);
                return noteOutcome(sequence, payload, log.publish(sequence, payload));
            });
        });
    }

    synchronized List<Event> events(long sequence) {
        assertThat(retaken)
                .as("the entries that were won, and then written again")
                .isEmpty();
        return Entries.eventsOf(entries.get(sequence));
    }

    private synchronized void noteOffer(CommitLog log, long sequence, byte[] payload) {
        if (log.isKnownLatest(sequence - 1)) {
            entries.put(sequence, payload);
            if (won.contains(sequence)) {
                retaken.add(sequence);
            }
        }
    }

    private synchronized CommitLog.Outcome noteOutcome(long sequence, byte[] payload, CommitLog.Outcome outcome) {
        if (outcome == CommitLog.Outcome.WON) {
            entries.put(sequence, payload);
            if (!won.add(sequence)) {
                retaken.add(sequence);
            }
        }
        return outcome;
    }
}
