package omnigraph.graph.state;

import com.github.f4b6a3.ulid.UlidCreator;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * One step in a branch's history.
 *
 * @param generation 1 for the commit that created the graph, and otherwise more than its parent's
 */
public record Commit(
        String id,
        String branch,
        long generation,
        @Nullable String parent,
        @Nullable String actor,
        long createdAtMicros) {

    public static final String MAIN = "main";

    public static Commit first() {
        return create(MAIN, 1, null, null);
    }

    public long nextGeneration() {
        return generation + 1;
    }

    public Commit child(@Nullable String childActor) {
        return create(branch, nextGeneration(), id, childActor);
    }

    private static Commit create(String branch, long generation, @Nullable String parent, @Nullable String actor) {
        long now = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
        return new Commit(UlidCreator.getMonotonicUlid().toString(), branch, generation, parent, actor, now);
    }
}
