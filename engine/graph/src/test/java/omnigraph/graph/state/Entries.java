package omnigraph.graph.state;

import java.util.List;

/** Reads the payloads of the log, for tests in other packages. */
public final class Entries {
    private Entries() {}

    public static List<Event> eventsOf(byte[] payload) {
        return Decoder.entry(payload);
    }
}
