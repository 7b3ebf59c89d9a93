package omnigraph.bench.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.scalar.InvertedIndexParams;
import org.lance.index.scalar.ScalarIndexParams;
import org.lance.ipc.FullTextQuery;
import org.lance.ipc.ScanOptions;

/** Lance's side of the text rows: an inverted index without positions, and the same analysis as ours. */
record LanceText(LanceTable table) implements AutoCloseable {
    private static final Schema SCHEMA = new Schema(List.of(
            Field.nullable("bucket", new ArrowType.Int(Integer.SIZE, true)),
            Field.nullable("text", ArrowType.Utf8.INSTANCE)));

    /** Writes and indexes a table. Takes the number of documents and a folder. */
    public static void main(String[] args) throws IOException {
        var data = new Passages(Integer.parseInt(args[0]));
        Path folder = Path.of(args[1]);
        var english = InvertedIndexParams.builder()
                .baseTokenizer("simple")
                .language("English")
                .withPosition(false)
                .stem(true)
                .removeStopWords(true)
                .asciiFolding(true);
        try (LanceTable table = LanceTable.write(
                folder, SCHEMA, data.documents(), (batch, number) -> add(batch, data.passage(number)))) {
            table.index(
                    "bucket",
                    IndexType.BTREE,
                    IndexParams.builder().setScalarIndexParams(ScalarIndexParams.create("btree")));
            Built.record(
                    folder,
                    "index",
                    () -> table.index(
                            "text", IndexType.INVERTED, IndexParams.builder().setScalarIndexParams(english.build())));
        }
    }

    int[] search(String words, Filter filter) {
        var options = new ScanOptions.Builder()
                .fullTextQuery(FullTextQuery.match(words, "text"))
                .limit(Truth.TOP);
        return table.search(
                filter == Filter.ALL
                        ? options
                        : options.filter(filter.column + " >= " + filter.least).prefilter(true),
                "_score");
    }

    @Override
    public void close() {
        table.close();
    }

    private static void add(VectorSchemaRoot batch, Passages.Passage passage) {
        ((IntVector) batch.getVector("bucket")).setSafe(batch.getRowCount(), passage.bucket());
        ((VarCharVector) batch.getVector("text"))
                .setSafe(batch.getRowCount(), passage.text().getBytes(UTF_8));
    }
}
