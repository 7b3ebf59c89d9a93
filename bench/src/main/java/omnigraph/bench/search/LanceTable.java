package omnigraph.bench.search;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.lance.Dataset;
import org.lance.index.IndexOptions;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.ipc.LanceScanner;
import org.lance.ipc.ScanOptions;

/** A Lance dataset of one file, in which a row's id is its number. */
record LanceTable(Dataset dataset) implements AutoCloseable {
    private static final BufferAllocator MEMORY = new RootAllocator();
    private static final int BATCH_ROWS = 4096;

    static LanceTable open(Path folder) {
        return new LanceTable(Dataset.open(folder.toString(), MEMORY));
    }

    /** {@code addRow} sets the row of a batch that is at its row count, and is given that row's number in the table. */
    static LanceTable write(Path folder, Schema schema, int rows, ObjIntConsumer<VectorSchemaRoot> addRow)
            throws IOException {
        try (ArrowReader batches = new ArrowReader(MEMORY) {
            private int written;

            @Override
            public boolean loadNextBatch() throws IOException {
                VectorSchemaRoot batch = getVectorSchemaRoot();
                batch.allocateNew();
                for (int row = 0; row < BATCH_ROWS && written < rows; row++) {
                    addRow.accept(batch, written++);
                    batch.setRowCount(row + 1);
                }
                return batch.getRowCount() > 0;
            }

            @Override
            public long bytesRead() {
                return 0;
            }

            @Override
            protected void closeReadSource() {}

            @Override
            protected Schema readSchema() {
                return schema;
            }
        }) {
            return new LanceTable(Dataset.write()
                    .allocator(MEMORY)
                    .reader(batches)
                    .uri(folder.toString())
                    .maxRowsPerFile(rows)
                    .execute());
        }
    }

    void index(String column, IndexType type, IndexParams.Builder parameters) {
        dataset.createIndex(
                IndexOptions.builder(List.of(column), type, parameters.build()).build());
    }

    /** The numbers of the rows found. It gives its {@code score} column, and is spared reading any other. */
    int[] search(ScanOptions.Builder options, String score) {
        IntStream.Builder rows = IntStream.builder();
        try (LanceScanner scanner = dataset.newScan(
                        options.columns(List.of(score)).withRowId(true).build());
                ArrowReader batches = scanner.scanBatches()) {
            while (batches.loadNextBatch()) {
                var ids = (UInt8Vector) batches.getVectorSchemaRoot().getVector("_rowid");
                IntStream.range(0, ids.getValueCount()).forEach(row -> rows.add((int) ids.get(row)));
            }
        } catch (Exception e) {
            throw new IllegalStateException("Lance's search failed", e);
        }
        return rows.build().toArray();
    }

    @Override
    public void close() {
        dataset.close();
    }
}
