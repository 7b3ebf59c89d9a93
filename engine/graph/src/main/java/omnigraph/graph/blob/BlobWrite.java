package omnigraph.graph.blob;

import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.write.Draft;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteLimits;
import omnigraph.graph.write.WriteOptions;
import org.jspecify.annotations.Nullable;

/** Sets or clears one cell. No rule of a schema but nullability can concern a Blob, so there is no more to check. */
public record BlobWrite(
        WriteOptions options,
        BlobSelector selector,
        BlobValue.@Nullable Managed value,
        BlobCondition condition,
        WriteLimits limits)
        implements Write<BlobReceipt> {

    @Override
    public Attempt<BlobReceipt> attempt(GraphState state) {
        Head head = state.head(options.branch());
        CellAddress address = CellAddress.of(selector, head, Blocking.ALLOWED);
        if (value == null && !address.property().nullable()) {
            throw GraphException.invalidInput(
                    "%s.%s is required and cannot be cleared".formatted(selector.type(), selector.property()));
        }
        BlobCell current = address.read();
        condition.require(current);
        Draft draft = new Draft(head, limits);
        if (value != null || current.value() != null) {
            @Nullable Object[] row = address.table().row(address.row());
            row[address.type().position(address.property())] = value;
            draft.replace(address.type(), row);
        }
        String etag = address.holding(value).etag();
        return draft.seal().commit(head, options, commit -> new BlobReceipt(etag, commit));
    }
}
