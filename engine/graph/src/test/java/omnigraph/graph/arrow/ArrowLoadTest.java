package omnigraph.graph.arrow;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.load.LoadFormat;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.load.LoadResult;
import omnigraph.graph.load.TypeName;
import omnigraph.graph.write.WriteOptions;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.*;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ArrowLoadTest {
    private static final String SCHEMA =
            "node Item { name: String @key  kind: String?  sizes: [I64]?  shape: Vector(2)?  sold: Bool? }";

    @TempDir
    Path folder;

    @Test
    void loadsWhatArrowsOwnWriterWrote() throws IOException {
        try (Graph graph = graph(GraphOptions.defaults())) {
            assertThat(load(graph, items(3, "bolt")).nodes()).containsEntry("Item", 3L);

            var rows = graph.snapshot().scan(TypeName.parse("Item"), List.of()).toList();
            assertThat(rows.get(2))
                    .containsEntry("name", "an item with the number 2")
                    .containsEntry("kind", "bolt")
                    .containsEntry("sizes", List.of(2L, -2L))
                    .containsEntry("shape", new float[] {2, 0.5f})
                    .containsEntry("sold", true);
            assertThat(rows.get(1)).containsEntry("sizes", null).containsEntry("sold", null);
        }
    }

    @Test
    void noRowsChangeNothingAndCannotOverwrite() throws IOException {
        try (Graph graph = graph(GraphOptions.defaults())) {
            byte[] empty = items(0, "bolt");
            assertThat(load(graph, empty).commit()).isNull();
            assertThatThrownBy(() -> load(graph, LoadMode.OVERWRITE, empty)).hasMessageContaining("at least one row");
        }
    }

    @Test
    void aStreamThatIsCutAnywhereOrGoesOnIsRefused() throws IOException {
        byte[] stream = items(3, "bolt");
        for (int length = 0; length < stream.length; length++) {
            byte[] cut = Arrays.copyOf(stream, length);
            assertThatThrownBy(() -> readAll(cut))
                    .isInstanceOf(GraphException.class)
                    .hasMessageContaining("cut short");
        }
        assertThatThrownBy(() -> readAll(Arrays.copyOf(stream, stream.length + 1)))
                .hasMessageContaining("more follows");
        assertThatThrownBy(() -> readAll("ARROW1\0\0 and so on".getBytes(UTF_8)))
                .hasMessageContaining("not the file format");
    }

    @Test
    void damageIsOnlyEverARefusal() throws IOException {
        byte[] stream = items(5, "bolt");
        int[] words = {0, 1, -1, 8, -8, Integer.MAX_VALUE, Integer.MIN_VALUE, 1 << 20, Integer.MAX_VALUE - 1};
        var random = new Random(3);
        Set<String> reasons = new HashSet<>();
        for (int round = 0; round < 15_000; round++) {
            ByteBuffer damaged = ByteBuffer.wrap(stream.clone()).order(LITTLE_ENDIAN);
            for (int faults = 1 + random.nextInt(3); faults > 0; faults--) {
                if (random.nextBoolean()) {
                    damaged.put(random.nextInt(stream.length), (byte) random.nextInt());
                } else {
                    damaged.putInt(random.nextInt(stream.length / 4) * 4, words[random.nextInt(words.length)]);
                }
            }
            try {
                readAll(damaged.array());
            } catch (GraphException refusal) {
                assertThat(refusal.code()).isIn(ErrorCode.INVALID_INPUT, ErrorCode.LIMIT_EXCEEDED);
                reasons.add(refusal.getMessage().replaceAll(".*: ", ""));
            }
        }
        assertThat(reasons)
                .contains(
                        "a buffer lies outside its batch",
                        "its offsets go backwards, or past its values",
                        "a value lies outside its buffer",
                        "an index lies outside its dictionary",
                        "the text is not UTF-8",
                        "a message's header is damaged");
    }

    @Test
    void theLimitsCountABatchAndWhatItsRowsStandFor() throws IOException {
        try (Graph graph = graph(GraphOptions.defaults()
                .withRecordMaxBytes(64 << 10)
                .withSourceLimits(1 << 20, Duration.ofSeconds(1)))) {
            assertThatThrownBy(() -> load(graph, items(2_000, "bolt")))
                    .hasMessageContainingAll("a record batch is too large", "load_record_max_bytes");
            assertThatThrownBy(() -> load(graph, items(100, "x".repeat(50_000))))
                    .hasMessageContaining("load_source_max_bytes");
            assertThat(graph.snapshot().scan(TypeName.parse("Item"), List.of()).toList())
                    .isEmpty();
        }
    }

    private Graph graph(GraphOptions options) {
        return Graph.create(folder.resolve("items.omni"), SCHEMA, options);
    }

    private static LoadResult load(Graph graph, byte[] stream) {
        return load(graph, LoadMode.APPEND, stream);
    }

    private static LoadResult load(Graph graph, LoadMode mode, byte[] stream) {
        return graph.load(
                WriteOptions.DEFAULT,
                mode,
                new LoadFormat.Arrow(TypeName.parse("Item"), null),
                new ByteArrayInputStream(stream));
    }

    /** As a load does, it asks what a value would take before it takes it. */
    private static void readAll(byte[] stream) {
        var reader = new ArrowReader(new ByteArrayInputStream(stream), 1 << 16);
        for (ArrowReader.Batch batch = reader.next(); batch != null; batch = reader.next()) {
            for (ArrowArray column : batch.columns()) {
                for (int row = 0; row < batch.rows(); row++) {
                    if (column.bytes(row) <= 1 << 16) {
                        column.get(row);
                    }
                }
            }
        }
    }

    /** It has a view, a dictionary, both kinds of list, and nulls in the odd rows. */
    private static byte[] items(int rows, String kind) throws IOException {
        var coding = new DictionaryEncoding(1, false, new ArrowType.Int(32, true));
        var out = new ByteArrayOutputStream();
        try (var memory = new RootAllocator();
                var kinds = new VarCharVector("kinds", memory);
                var name = new ViewVarCharVector("name", memory);
                var index = new IntVector("kind", new FieldType(true, coding.getIndexType(), coding), memory);
                var sizes = ListVector.empty("sizes", memory);
                var shape = FixedSizeListVector.empty("shape", 2, memory);
                var sold = new BitVector("sold", memory)) {
            kinds.setSafe(0, kind.getBytes(UTF_8));
            kinds.setValueCount(1);
            var size = sizes.<BigIntVector>addOrGetVector(FieldType.nullable(new ArrowType.Int(64, true)))
                    .getVector();
            var part = shape.<Float4Vector>addOrGetVector(FieldType.nullable(MinorType.FLOAT4.getType()))
                    .getVector();
            for (int row = 0; row < rows; row++) {
                name.setSafe(row, ("an item with the number " + row).getBytes(UTF_8));
                index.setSafe(row, 0);
                int at = shape.startNewValue(row);
                part.setSafe(at, row);
                part.setSafe(at + 1, 0.5f);
                if (row % 2 == 0) {
                    at = sizes.startNewValue(row);
                    size.setSafe(at, row);
                    size.setSafe(at + 1, -row);
                    sizes.endValue(row, 2);
                    sold.setSafe(row, 1);
                }
            }
            var root = VectorSchemaRoot.of(name, index, sizes, shape, sold);
            root.setRowCount(rows);
            try (var writer =
                    new ArrowStreamWriter(root, new MapDictionaryProvider(new Dictionary(kinds, coding)), out)) {
                writer.writeBatch();
            }
        }
        return out.toByteArray();
    }
}
