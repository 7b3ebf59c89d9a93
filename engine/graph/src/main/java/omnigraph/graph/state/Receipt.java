package omnigraph.graph.state;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of a write that had an idempotency key. It is published in the same entry as the write's commit.
 *
 * @param key a hash of the actor and the key that they chose
 * @param content a hash of what the write asked for
 * @param commit null if the write changed nothing
 * @param facts the rest of the write's result, as stored values
 */
public record Receipt(
        String key,
        String content,
        long expiresAtMillis,
        @Nullable Commit commit,
        List<?> facts) implements Event {}
