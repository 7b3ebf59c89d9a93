package omnigraph.cli.client;

import java.util.Map;
import omnigraph.async.wire.Target;
import org.jspecify.annotations.Nullable;

/** Asks to run one of the queries that a cluster stores for a graph. */
public record StoredCall(String name, Map<String, @Nullable Object> params, Target target) {
    byte[] body(boolean isMutation) {
        return new RequestJson()
                .put("params", params)
                .put(target)
                .put("expect_mutation", isMutation)
                .toJson();
    }
}
