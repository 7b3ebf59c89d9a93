package omnigraph.graph.state;

import com.github.f4b6a3.ulid.UlidCreator;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The id and time of something new in the history. */
final class Stamps {
    private Stamps() {}

    static String id() {
        return UlidCreator.getMonotonicUlid().toString();
    }

    static long micros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }
}
