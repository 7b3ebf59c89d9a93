package omnigraph.graph.text;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import omnigraph.graph.table.IndexBuilds;
import omnigraph.storage.column.TextColumn;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LogDocMergePolicy;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;

/** Writes the one segment of a {@link TextIndex}, in memory. A long column is indexed in slices, side by side. */
final class SegmentWriter {
    private static final int MIN_SLICE_BYTES = 8 << 20;
    private static final int MAX_SLICES = 4;
    private static final int BUFFER_MIB = 32;
    private static final int MAX_SEGMENTS_AT_ONCE = 1000;

    private SegmentWriter() {}

    /** Other threads do the work, so that {@code checkWanted} is run even while Lucene merges. */
    static Directory write(TextColumn values, Runnable checkWanted) {
        int slices = Math.clamp(
                values.start(values.size()) / MIN_SLICE_BYTES,
                1,
                Math.min(MAX_SLICES, Runtime.getRuntime().availableProcessors()));
        ExecutorService threads = Executors.newFixedThreadPool(
                slices, Thread.ofPlatform().name("omnigraph-text-", 1).daemon().factory());
        try {
            List<Future<Directory>> parts = new ArrayList<>();
            for (long slice = 0; slice < slices; slice++) {
                int from = (int) (slice * values.size() / slices);
                int to = (int) ((slice + 1) * values.size() / slices);
                parts.add(threads.submit(() -> invert(values, from, to)));
            }
            Directory[] inverted = parts.stream()
                    .map(part -> IndexBuilds.await(part, checkWanted))
                    .toArray(Directory[]::new);
            return IndexBuilds.await(threads.submit(() -> merge(inverted)), checkWanted);
        } finally {
            var _ = threads.shutdownNow();
        }
    }

    private static Directory invert(TextColumn values, int from, int to) throws IOException {
        FieldType counted = new FieldType();
        counted.setIndexOptions(IndexOptions.DOCS_AND_FREQS);
        Field field = new Field(TextIndex.FIELD, "", counted);
        List<Field> document = List.of(field);
        Directory files = new ByteBuffersDirectory();
        try (IndexWriter writer = new IndexWriter(files, settings().setMergePolicy(NoMergePolicy.INSTANCE))) {
            for (int row = from; row < to; row++) {
                if (Thread.interrupted()) {
                    throw new CancellationException();
                }
                if (values.get(row) instanceof String text) {
                    field.setStringValue(text);
                    writer.addDocument(document);
                } else {
                    writer.addDocument(List.of());
                }
            }
            writer.commit();
        }
        return files;
    }

    private static Directory merge(Directory[] slices) throws IOException {
        // It merges only neighbours, which keeps the documents in the order of their rows.
        var allAtOnce = new LogDocMergePolicy();
        allAtOnce.setMergeFactor(MAX_SEGMENTS_AT_ONCE);
        allAtOnce.setNoCFSRatio(0);
        Directory files = new ByteBuffersDirectory();
        try (IndexWriter writer = new IndexWriter(files, settings().setMergePolicy(allAtOnce))) {
            writer.addIndexes(slices);
            writer.forceMerge(1);
            writer.commit();
        }
        return files;
    }

    private static IndexWriterConfig settings() {
        return new IndexWriterConfig(Analysis.ENGLISH)
                .setSimilarity(new Bm25(Map.of(), 1))
                .setMergeScheduler(new SerialMergeScheduler())
                .setRAMBufferSizeMB(BUFFER_MIB)
                .setUseCompoundFile(false)
                .setCommitOnClose(false);
    }
}
