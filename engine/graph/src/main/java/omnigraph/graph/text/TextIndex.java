package omnigraph.graph.text;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import omnigraph.compiler.catalog.Property;
import omnigraph.graph.search.Lucene;
import omnigraph.graph.table.IndexKind;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.TextColumn;
import omnigraph.storage.lance.DataFile;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.Terms;
import org.apache.lucene.store.ByteBuffersDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.store.NoLockFactory;

/**
 * One Lucene segment in memory, with a document for each row of a data file, in order. A value's norm is its exact
 * number of terms, and a null has none.
 *
 * @param values how many rows are not null
 */
public record TextIndex(LeafReader reader, Terms terms, int values, long bytes) {
    public static final IndexKind<TextIndex> KIND = new Kind();

    static final String FIELD = "text";

    static {
        Lucene.quiet();
    }

    private static final class Kind implements IndexKind<TextIndex> {
        /** Less text is indexed in about the time that it takes to fetch an object. */
        private static final int MIN_STORED_BYTES = 128 << 10;

        private static final int READER_BYTES = 16 << 10;

        @Override
        public String name() {
            return "text1";
        }

        @Override
        public boolean suits(Property column, DataFile file) {
            return column.type().isText() && file.heapBytes(column) >= MIN_STORED_BYTES;
        }

        @Override
        public boolean isAwaited() {
            return true;
        }

        @Override
        public byte[] build(Column values, Runnable checkWanted) {
            try (Directory files = SegmentWriter.write((TextColumn) values, checkWanted)) {
                ByteBuffersDataOutput out = new ByteBuffersDataOutput();
                out.writeInt((int) IntStream.range(0, values.size())
                        .filter(row -> !values.isNull(row))
                        .count());
                for (String name : files.listAll()) {
                    try (IndexInput file = files.openInput(name, IOContext.READONCE)) {
                        out.writeString(name);
                        out.writeLong(file.length());
                        out.copyBytes(file, file.length());
                    }
                }
                return out.toArrayCopy();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public TextIndex open(ByteBuffer bytes) {
            try {
                Directory files = new ByteBuffersDirectory(
                        NoLockFactory.INSTANCE,
                        ByteBuffersDataOutput::new,
                        (name, file) -> new ArrayInput(name, file.toArrayCopy(), 0, (int) file.size()));
                ByteBuffersDataInput in = new ByteBuffersDataInput(List.of(bytes));
                int values = in.readInt();
                while (in.position() < in.length()) {
                    try (IndexOutput file = files.createOutput(in.readString(), IOContext.DEFAULT)) {
                        file.copyBytes(in, in.readLong());
                    }
                }
                LeafReader reader =
                        DirectoryReader.open(files).leaves().getFirst().reader();
                return new TextIndex(reader, Terms.getTerms(reader, FIELD), values, in.length() + READER_BYTES);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public long bytes(TextIndex index) {
            return index.bytes;
        }
    }
}
