package omnigraph.async.arrow;

import java.util.List;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.Scalar;
import omnigraph.graph.result.ResultColumn;
import omnigraph.storage.column.Column;

/** What a client is told of a Blob in place of its bytes. Where the graph keeps them is not among it. */
final class BlobDescriptors {
    static final List<ResultColumn.Value> FIELDS = List.of(
            new ResultColumn.Value("length", Scalar.U64),
            new ResultColumn.Value("sha256", Scalar.STRING),
            new ResultColumn.Value("media_type", Scalar.STRING),
            new ResultColumn.Value("uri", Scalar.STRING));

    private BlobDescriptors() {}

    /** A column for each of {@link #FIELDS}. */
    static List<Column> split(Column blobs) {
        List<Column> fields = FIELDS.stream()
                .map(field -> Column.of(field.type(), blobs.size()))
                .toList();
        for (int row = 0; row < blobs.size(); row++) {
            Object blob = blobs.get(row);
            BlobValue.Managed managed = blob instanceof BlobValue.Managed value ? value : null;
            fields.get(0).add(managed == null ? null : managed.length());
            fields.get(1).add(managed == null ? null : managed.sha256());
            fields.get(2).add(managed == null ? null : managed.mediaType());
            fields.get(3).add(blob instanceof BlobValue.External(String uri) ? uri : null);
        }
        return fields;
    }
}
