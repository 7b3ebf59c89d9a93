package omnigraph.graph.write;

import com.github.f4b6a3.ulid.Ulid;
import com.github.f4b6a3.ulid.UlidCreator;
import java.util.function.Supplier;

/** Ids for entities that have neither a key nor an id of their own. They are ULIDs. */
public final class NewIds {
    /** More than any one batch of a load can hold. */
    private static final long RUN_LENGTH = 1L << 25;

    private final Ulid origin = UlidCreator.getUlid();
    private long runs;

    /** Counts up from one random ULID, so that threads share nothing and the ids of a load ascend. */
    public NewIds() {}

    public static String next() {
        return UlidCreator.getMonotonicUlid().toString();
    }

    /** Ids for one thread, which sort after those of earlier runs. */
    public Supplier<String> nextRun() {
        long first = origin.getLeastSignificantBits() + runs++ * RUN_LENGTH;
        return new Supplier<>() {
            private long low = first;

            @Override
            public String get() {
                return new Ulid(origin.getMostSignificantBits(), low++).toString();
            }
        };
    }
}
