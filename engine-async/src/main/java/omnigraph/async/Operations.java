package omnigraph.async;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import omnigraph.async.wire.Change;
import omnigraph.async.wire.ChangeRequest;
import omnigraph.async.wire.ExportRequest;
import omnigraph.async.wire.Load;
import omnigraph.async.wire.LoadRequest;
import omnigraph.async.wire.Migration;
import omnigraph.async.wire.ReadRequest;
import omnigraph.async.wire.Schema;
import omnigraph.graph.schema.DataLoss;
import org.jspecify.annotations.Nullable;

/**
 * What can be asked of one graph. Nothing happens until a result is subscribed to, and every failure arrives through
 * it. The actor is null where nobody was authenticated.
 */
public interface Operations {
    /** The result as one JSON object, made piece by piece on demand. Cancelling stops the query. */
    Multi<Chunk> query(@Nullable String actor, ReadRequest request);

    /** Once admitted, the write finishes even if the subscription is cancelled. */
    Uni<Change> mutate(@Nullable String actor, ChangeRequest request);

    /** One commit. The data is not touched unless the load is authorized and admitted. */
    Uni<Load> load(@Nullable String actor, LoadRequest request, LoadData data);

    /** A branch's head as JSONL, made on demand and with no deadline. A refusal comes before the first piece. */
    Multi<Chunk> export(@Nullable String actor, ExportRequest request);

    Uni<Schema> schema(@Nullable String actor);

    /** How the {@code .pg} text differs from the schema of {@code main}. A change that cannot be made is no failure. */
    Uni<Migration> planSchema(@Nullable String actor, String source);

    /** Makes the text the schema of {@code main}, as one commit. */
    Uni<Migration> applySchema(@Nullable String actor, String source, DataLoss dataLoss);
}
