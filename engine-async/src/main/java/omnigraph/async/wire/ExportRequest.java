package omnigraph.async.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks for a branch's entities: those of the named types, or all if there are no names. */
public record ExportRequest(String branch, List<String> typeNames) {
    private static final List<String> KEYS = List.of("branch", "type_names");

    public static ExportRequest of(@Nullable String branch, List<String> typeNames) {
        return new ExportRequest(Branches.orMain(branch), List.copyOf(typeNames));
    }

    /** Every key is optional, and so is the body. */
    public static ExportRequest parse(byte[] json) {
        Fields body = Fields.parseOptional(json, KEYS);
        return of(body.text("branch"), body.texts("type_names"));
    }
}
