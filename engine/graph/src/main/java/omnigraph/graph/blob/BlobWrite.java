package omnigraph.graph.blob;

import java.util.List;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.write.Digest;
import omnigraph.graph.write.Draft;
import omnigraph.graph.write.Repeatable;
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
        implements Write<BlobReceipt>, Repeatable<BlobReceipt> {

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

    @Override
    public void describe(Digest content) {
        content.add("blob").add(List.of(selector.kind(), selector.type(), selector.id(), selector.property()));
        content.add(condition.needsValue()).add(condition.needsNull()).add(condition.etags());
        if (value != null) {
            content.add(value.sha256()).add(value.mediaType());
        }
    }

    @Override
    public boolean keepsToItsBranch() {
        return true;
    }

    @Override
    public List<?> facts(BlobReceipt result) {
        return result.etag() == null ? List.of() : List.of(result.etag());
    }

    @Override
    public BlobReceipt recall(List<?> facts, @Nullable Commit commit) {
        return new BlobReceipt(facts.isEmpty() ? null : (String) facts.getFirst(), commit);
    }
}
