package omnigraph.graph.write;

import omnigraph.compiler.error.GraphException;
import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/**
 * Where a write goes, in whose name, and on what terms.
 *
 * @param actor whom the policy judges and the commit names
 * @param idempotencyKey makes a repeat of the write, by the same actor, return the first result and change nothing
 * @param expectedHead the id of the commit at which the branch must be for the write to run
 */
public record WriteOptions(
        String branch,
        @Nullable String actor,
        @Nullable String idempotencyKey,
        @Nullable String expectedHead) {

    /** Nobody in particular, on {@code main}. */
    public static final WriteOptions DEFAULT = of(Commit.MAIN, null);

    private static final int MAX_KEY_CHARS = 255;

    public WriteOptions {
        if (idempotencyKey != null && (idempotencyKey.isBlank() || idempotencyKey.length() > MAX_KEY_CHARS)) {
            throw GraphException.invalidInput(
                    "an idempotency key has 1 to %d characters, and is not blank".formatted(MAX_KEY_CHARS));
        }
    }

    public static WriteOptions of(String branch, @Nullable String actor) {
        return new WriteOptions(branch, actor, null, null);
    }

    public WriteOptions withBranch(String name) {
        return new WriteOptions(name, actor, idempotencyKey, expectedHead);
    }

    public WriteOptions withActor(@Nullable String name) {
        return new WriteOptions(branch, name, idempotencyKey, expectedHead);
    }

    public WriteOptions withIdempotencyKey(@Nullable String key) {
        return new WriteOptions(branch, actor, key, expectedHead);
    }

    public WriteOptions withExpectedHead(@Nullable String commitId) {
        return new WriteOptions(branch, actor, idempotencyKey, commitId);
    }
}
