package omnigraph.async.wire;

import omnigraph.compiler.error.GraphException;
import omnigraph.graph.load.LoadFormat;
import omnigraph.graph.load.LoadMode;
import org.jspecify.annotations.Nullable;

/**
 * Asks to load records.
 *
 * @param from where to start {@code branch} if it does not exist
 * @param mode the caller's own word, which the receipt repeats
 */
public record LoadRequest(String branch, @Nullable String from, String mode, LoadFormat format) {
    public LoadRequest {
        modeOf(mode);
    }

    public static LoadRequest of(
            @Nullable String branch, @Nullable String from, @Nullable String mode, LoadFormat format) {
        return new LoadRequest(
                Branches.orMain(branch),
                from == null ? null : Branches.orMain(from),
                mode == null ? "merge" : mode,
                format);
    }

    public static LoadMode modeOf(String word) {
        return switch (word) {
            case "append", "insert" -> LoadMode.APPEND;
            case "merge", "replace" -> LoadMode.MERGE;
            case "upsert" -> LoadMode.UPSERT;
            case "overwrite" -> LoadMode.OVERWRITE;
            default ->
                throw GraphException.invalidInput(
                        "unknown load mode '" + word + "'; use append, merge, upsert or overwrite");
        };
    }

    public LoadMode loadMode() {
        return modeOf(mode);
    }
}
