package omnigraph.bench.search;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import omnigraph.bench.search.Embeddings.Document;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.lance.index.DistanceType;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.scalar.ScalarIndexParams;
import org.lance.index.vector.HnswBuildParams;
import org.lance.index.vector.IvfBuildParams;
import org.lance.index.vector.SQBuildParams;
import org.lance.index.vector.VectorIndexParams;
import org.lance.ipc.Query;
import org.lance.ipc.ScanOptions;

/** Lance's side of the vector rows, with one kind of index. */
record LanceVectors(LanceTable table, Kind kind) implements AutoCloseable {
    /** As an effort: use no vector index. */
    static final int EXACT = 0;

    enum Kind {
        IVF_FLAT,
        IVF_HNSW_SQ;

        /** The lists to probe, or the width of the beam. */
        int leastEffort() {
            return this == IVF_FLAT ? 1 : 2 * Truth.TOP;
        }
    }

    /** Writes and indexes a table. Takes the embeddings, a folder and a kind. */
    public static void main(String[] args) throws IOException {
        Embeddings data = Embeddings.of(args);
        Path folder = Path.of(args[2]);
        Kind kind = Kind.valueOf(args[3]);
        try (LanceTable table = LanceTable.write(
                folder, schema(data), data.documents, (batch, number) -> add(batch, data.document(number)))) {
            for (String column : List.of("bucket", "topic")) {
                table.index(
                        column,
                        IndexType.BTREE,
                        IndexParams.builder().setScalarIndexParams(ScalarIndexParams.create("btree")));
            }
            Built.record(
                    folder,
                    "index",
                    () -> table.index(
                            "v",
                            IndexType.valueOf(kind.name()),
                            IndexParams.builder().setVectorIndexParams(parameters(kind, data))));
        }
    }

    int[] search(float[] vector, Filter filter, int effort) {
        var query = new Query.Builder()
                .setColumn("v")
                .setKey(vector)
                .setK(Truth.TOP)
                .setDistanceType(DistanceType.L2);
        if (effort == EXACT) {
            query.setUseIndex(false);
        } else if (kind == Kind.IVF_FLAT) {
            query.setUseIndex(true).setNprobes(effort);
        } else {
            query.setUseIndex(true).setNprobes(1).setEf(effort).setRefineFactor(2);
        }
        var options = new ScanOptions.Builder().nearest(query.build());
        return table.search(
                filter == Filter.ALL
                        ? options
                        : options.filter(filter.column + " >= " + filter.least).prefilter(true),
                "_distance");
    }

    @Override
    public void close() {
        table.close();
    }

    private static VectorIndexParams parameters(Kind kind, Embeddings data) {
        return switch (kind) {
            case IVF_FLAT -> VectorIndexParams.ivfFlat((int) Math.sqrt(data.documents), DistanceType.L2);
            case IVF_HNSW_SQ ->
                VectorIndexParams.withIvfHnswSqParams(
                        DistanceType.L2,
                        new IvfBuildParams.Builder().setNumPartitions(1).build(),
                        new HnswBuildParams.Builder()
                                .setM(16)
                                .setEfConstruction(64)
                                .build(),
                        new SQBuildParams.Builder().build());
        };
    }

    private static Schema schema(Embeddings data) {
        var integer = new ArrowType.Int(Integer.SIZE, true);
        var item = Field.nullable("item", new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE));
        return new Schema(List.of(
                Field.nullable("bucket", integer),
                Field.nullable("topic", integer),
                new Field("v", FieldType.nullable(new ArrowType.FixedSizeList(data.dimension)), List.of(item))));
    }

    private static void add(VectorSchemaRoot batch, Document document) {
        int row = batch.getRowCount();
        ((IntVector) batch.getVector("bucket")).setSafe(row, document.bucket());
        ((IntVector) batch.getVector("topic")).setSafe(row, document.topic());
        var vectors = (FixedSizeListVector) batch.getVector("v");
        int start = vectors.startNewValue(row);
        for (int i = 0; i < document.vector().length; i++) {
            ((Float4Vector) vectors.getDataVector()).setSafe(start + i, document.vector()[i]);
        }
    }
}
