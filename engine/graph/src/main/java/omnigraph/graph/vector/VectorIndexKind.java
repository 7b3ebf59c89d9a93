package omnigraph.graph.vector;

import java.nio.ByteBuffer;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.ValueType;
import omnigraph.graph.table.IndexKind;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.VectorColumn;
import omnigraph.storage.lance.DataFile;

/** How a {@link VectorIndex} is built and stored. */
public final class VectorIndexKind implements IndexKind<VectorIndex> {
    public static final VectorIndexKind KIND = new VectorIndexKind();

    private VectorIndexKind() {}

    @Override
    public String name() {
        return "vectors1";
    }

    @Override
    public boolean suits(Property column, DataFile file) {
        return column.type() instanceof ValueType.VectorOf(int dimension)
                && VectorIndex.paysFor(file.rows(), dimension);
    }

    @Override
    public byte[] build(Column values, Runnable checkWanted) {
        return VectorIndex.build((VectorColumn) values, checkWanted).write();
    }

    @Override
    public VectorIndex open(ByteBuffer bytes) {
        return VectorIndex.read(bytes);
    }

    @Override
    public long bytes(VectorIndex index) {
        return index.bytes();
    }
}
