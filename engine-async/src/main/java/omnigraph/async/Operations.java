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
import omnigraph.async.wire.TransactionReceipt;
import omnigraph.async.wire.TransactionRequest;
import omnigraph.graph.schema.DataLoss;
import org.jspecify.annotations.Nullable;

/**
 * What can be asked of one graph. Nothing happens until a result is subscribed to, and every failure arrives through
 * it. The actor is null where nobody was authenticated.
 */
public interface Operations {
    /** The result in the format that the request names, made piece by piece on demand. Cancelling stops the query. */
    Multi<Chunk> query(@Nullable String actor, ReadRequest request);

    /** Once admitted, the write finishes even if the subscription is cancelled. */
    Uni<Change> mutate(Sender sender, ChangeRequest request);

    /** The same for several mutations as one commit. */
    Uni<TransactionReceipt> transact(Sender sender, TransactionRequest request);

    /** One commit. The data is not touched unless the load is authorized and admitted. */
    Uni<Load> load(Sender sender, LoadRequest request, LoadData data);

    /** A branch's head as JSONL, made on demand and with no deadline. A refusal comes before the first piece. */
    Multi<Chunk> export(@Nullable String actor, ExportRequest request);

    /** Without a branch it is that of {@code main}, and needs leave to read the whole graph. */
    Uni<Schema> schema(@Nullable String actor, @Nullable String branch);

    /** How the {@code .pg} text differs from the branch's schema. A change that cannot be made is no failure. */
    Uni<Migration> planSchema(@Nullable String actor, @Nullable String branch, String source);

    /** Makes the text the branch's schema, as one commit. */
    Uni<Migration> applySchema(Sender sender, String branch, String source, DataLoss dataLoss);
}
