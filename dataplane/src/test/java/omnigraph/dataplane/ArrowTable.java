package omnigraph.dataplane;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.ValueVectorUtility;

/** What Arrow's own library makes of a stream. Each value is kept as its text. */
record ArrowTable(Schema schema, List<Map<String, String>> rows, int batches) {
    static ArrowTable read(InputStream stream) throws IOException {
        try (var allocator = new RootAllocator();
                var reader = new ArrowStreamReader(stream, allocator)) {
            return read(reader.getVectorSchemaRoot(), reader::loadNextBatch);
        }
    }

    interface Batches {
        boolean loadNext() throws IOException;
    }

    static ArrowTable read(VectorSchemaRoot root, Batches source) throws IOException {
        List<Map<String, String>> rows = new ArrayList<>();
        int batches = 0;
        for (; source.loadNext(); batches++) {
            ValueVectorUtility.validate(root);
            for (int row = 0; row < root.getRowCount(); row++) {
                Map<String, String> values = new LinkedHashMap<>();
                for (FieldVector vector : root.getFieldVectors()) {
                    if (!vector.isNull(row)) {
                        values.put(vector.getName(), vector.getObject(row).toString());
                    }
                }
                rows.add(values);
            }
        }
        return new ArrowTable(root.getSchema(), rows, batches);
    }

    List<String> column(String name) {
        return rows.stream().map(row -> row.get(name)).toList();
    }

    List<String> fields() {
        return schema.getFields().stream().map(Object::toString).toList();
    }

    String metadata(String key) {
        return schema.getCustomMetadata().get("omnigraph." + key);
    }
}
