package omnigraph.async;

import omnigraph.graph.write.WriteOptions;
import org.jspecify.annotations.Nullable;

/** Who sends a write, and on what terms: all of its {@link WriteOptions} but the branch, which the request names. */
public record Sender(
        @Nullable String actor,
        @Nullable String idempotencyKey,
        @Nullable String expectedHead) {

    public static Sender of(@Nullable String actor) {
        return new Sender(actor, null, null);
    }

    public WriteOptions on(String branch) {
        return new WriteOptions(branch, actor, idempotencyKey, expectedHead);
    }
}
