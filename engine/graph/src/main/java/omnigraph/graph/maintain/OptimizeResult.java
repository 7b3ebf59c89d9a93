package omnigraph.graph.maintain;

import java.util.List;
import omnigraph.graph.state.Commit;
import org.jspecify.annotations.Nullable;

/** {@code asked} is empty if every table was asked for, and {@code commit} is null if none was optimized. */
public record OptimizeResult(
        List<String> asked,
        List<Dataset> datasets,
        @Nullable Commit commit) {

    /** {@code typeKey} is like {@code node:Person}. */
    public record Dataset(String typeKey, Outcome outcome, long millis) {}

    public enum Outcome {
        OPTIMIZED,
        UNCHANGED,
        /** A large write or a schema change got in first. */
        DEFERRED
    }
}
