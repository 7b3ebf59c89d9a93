package omnigraph.async.wire;

import org.jspecify.annotations.Nullable;

/**
 * Asks to load records.
 *
 * @param from where to start {@code branch} if it does not exist
 * @param mode the caller's own word, which the receipt repeats
 */
public record LoadRequest(String branch, @Nullable String from, String mode) {
    public static LoadRequest of(@Nullable String branch, @Nullable String from, @Nullable String mode) {
        return new LoadRequest(
                Branches.orMain(branch), from == null ? null : Branches.orMain(from), mode == null ? "merge" : mode);
    }
}
