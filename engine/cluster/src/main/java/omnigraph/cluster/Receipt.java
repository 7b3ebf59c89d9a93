package omnigraph.cluster;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the ledger knows of one deployment's id. */
public record Receipt(
        String id,
        String status,
        @JsonIgnore @Nullable String actor,
        @Nullable Result result) {
    static final String OUTSTANDING = "outstanding";

    /** {@code graphs} has, for each that was to change, {@code applied}, {@code deleted}, or {@code not applied} and why. */
    public record Result(
            String id,
            @Nullable String actor,
            String inputDigest,
            long resultRevision,
            String configDigest,
            Map<String, String> graphs,
            boolean converged) {}

    public boolean inProgress() {
        return status.equals(OUTSTANDING);
    }
}
