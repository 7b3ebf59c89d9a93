package omnigraph.storage.lance;

import static omnigraph.storage.lance.Rows.contents;
import static omnigraph.storage.lance.Rows.node;
import static omnigraph.storage.lance.Rows.property;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.roaringbitmap.RoaringBitmap.bitmapOf;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.TextColumn;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.util.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.lance.Dataset;
import org.lance.ReadOptions;
import org.lance.ipc.LanceScanner;
import org.roaringbitmap.RoaringBitmap;

abstract class TableStoreContract {
    static final Property AGE = property(20, "age", Scalar.I64);
    static final EntityType PERSON = node(AGE);

    /** Opens another handle on this test's root. */
    abstract TableStore open();

    /** Where plain Lance finds a type's table. */
    abstract String uri(EntityType type);

    @ParameterizedTest
    @CsvSource({"1, 0", "1, 1", "9, 0.5", "5000, 0", "5000, 1", "70001, 0.2"})
    void everyValueTypeComesBack(int rows, double nullShare) {
        EntityType type = Rows.ofEveryValueType();
        List<Column> columns = Rows.random(type, "r", rows, nullShare);

        DataFile file = open().write(type, columns);

        assertThat(file.rows()).isEqualTo(rows);
        TableStore other = open();
        for (Property property : type.columns()) {
            Column read = other.read(type, file, property);
            assertThat(contents(read)).as("%s", property).isEqualTo(contents(columns.get(type.position(property))));
            if (read instanceof TextColumn text) {
                assertThat(text.utf8()).hasSize(text.start(rows));
            }
        }
    }

    /** Shapes that strain an encoder's pages and chunks. */
    static Stream<Arguments> lopsidedColumns() {
        Random random = new Random(1);
        String huge = random.ints(12 << 20, 'a', 'z')
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
        ValueType texts = new ValueType.ListOf(Scalar.STRING);
        ValueType flags = new ValueType.ListOf(Scalar.BOOL);
        ValueType numbers = new ValueType.ListOf(Scalar.I32);
        List<Boolean> manyFlags =
                Stream.generate(random::nextBoolean).limit(300_000).toList();
        return Stream.of(
                arguments(Scalar.STRING, "", huge),
                arguments(Scalar.STRING, null, huge.substring(0, 40_000)),
                arguments(Scalar.STRING, "same", "same"),
                arguments(Scalar.STRING, "", ""),
                arguments(Scalar.I64, null, Long.MIN_VALUE),
                arguments(Scalar.F64, 0.0, -0.0),
                arguments(Scalar.BLOB, null, new BlobValue.External(huge.substring(0, 70_000))),
                arguments(texts, List.of(), List.of(huge, "")),
                arguments(texts, null, List.of("a", "b")),
                arguments(texts, List.of(), List.of()),
                arguments(texts, null, List.of()),
                arguments(flags, null, manyFlags),
                arguments(flags, List.of(), List.of(true, false)),
                arguments(
                        numbers,
                        null,
                        random.ints(300_000).asLongStream().boxed().toList()),
                arguments(numbers, null, List.of(1L, 2L)),
                arguments(numbers, List.of(7L), Collections.nCopies(200_000, 7L)),
                arguments(new ValueType.VectorOf(1), null, new float[] {1}),
                arguments(new ValueType.VectorOf(128), null, new float[128]));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("lopsidedColumns")
    void oneOddValueAmongManyComesBack(ValueType valueType, Object usual, Object odd) {
        for (int rows : new int[] {1, 300, 150_000}) {
            Column column = Column.of(valueType, rows);
            IntStream.range(0, rows).forEach(row -> column.add(row == rows * 2 / 3 ? odd : usual));
            assertComesBack(column, rows + " rows");
        }
    }

    @Test
    void stretchesOfAnyKindComeBack() {
        List<Property> properties = Rows.ofEveryValueType().properties();
        for (int seed = 0; seed < Integer.getInteger("seeds", 50); seed++) {
            ValueType type = seed % 2 == 0
                    ? Scalar.STRING
                    : properties.get(seed / 2 % properties.size()).type();
            assertComesBack(Rows.stretches(type, new Random(seed)), type + " from seed " + seed);
        }
    }

    @Test
    void aPropertyMayBeSpelledLikeASystemColumn() throws Exception {
        Property lookalike = property(21, "__id", Scalar.I64);
        EntityType type = node(lookalike);
        List<Column> columns = Rows.random(type, "r", 2, 0);
        DataFile file = open().write(type, columns);

        assertThat(contents(open().read(type, file, lookalike))).isEqualTo(contents(columns.get(1)));
        assertThat(ids(open().commit(type, null, List.of(whole(file))))).containsExactly("r0", "r1");
    }

    @Test
    void severalColumnsComeInTheOrderAskedForAsEachDoesAlone() {
        EntityType type = Rows.ofEveryValueType();
        DataFile file = open().write(type, Rows.random(type, "r", 300, 0.3));
        List<Property> asked = new ArrayList<>(type.columns());
        asked.add(property(999, "younger", Scalar.I32));
        Collections.shuffle(asked, new Random(1));

        for (int from : new int[] {0, 120}) {
            List<Column> together = open().read(type, file, asked, from, 300);
            for (int i = 0; i < asked.size(); i++) {
                assertThat(contents(together.get(i)))
                        .as("%s", asked.get(i))
                        .isEqualTo(
                                contents(open().read(type, file, asked.get(i))).subList(from, 300));
            }
        }
    }

    @Test
    void textThatWasTurnedToNullComesBackNull() {
        Property name = property(21, "name", Scalar.STRING);
        List<Column> columns = Rows.random(node(name), "r", 50, 0);
        IntStream.range(10, 30).forEach(columns.get(1)::setNull);

        DataFile file = open().write(node(name), columns);

        assertThat(contents(open().read(node(name), file, name))).isEqualTo(contents(columns.get(1)));
    }

    @Test
    void plainLanceReadsEveryValueType() throws Exception {
        EntityType type = Rows.ofEveryValueType();
        List<Column> columns = Rows.random(type, "r", 40, 0.3);
        TableVersion version = open().commit(type, null, List.of(whole(open().write(type, columns))));

        Map<String, List<Object>> found = scan(type, version);

        for (Property property : type.properties()) {
            assertThat(found.get(property.name()).stream().map(value -> value == null))
                    .as("%s", property)
                    .isEqualTo(contents(columns.get(type.position(property))).stream()
                            .map(value -> value == null)
                            .toList());
        }
    }

    @Test
    void aVersionHoldsExactlyItsLiveRowsInOrder() throws Exception {
        TableStore store = open();
        DataFile a = people("a", 3);
        DataFile b = people("b", 3);
        DataFile c = people("c", 2);

        TableVersion first = store.commit(PERSON, null, List.of(new Part(a, bitmapOf(1)), whole(b)));
        TableVersion grown =
                store.commit(PERSON, first, List.of(new Part(a, bitmapOf(1)), new Part(b, bitmapOf(0, 2))));
        TableVersion reordered = store.commit(PERSON, first, List.of(whole(c), new Part(a, bitmapOf(1))));
        TableVersion allDeleted = store.commit(PERSON, first, List.of(new Part(a, bitmapOf(0, 1, 2)), whole(c)));
        TableVersion empty = store.commit(PERSON, grown, List.of());

        assertThat(ids(first)).containsExactly("a0", "a2", "b0", "b1", "b2");
        assertThat(ids(grown)).containsExactly("a0", "a2", "b1");
        assertThat(ids(reordered)).containsExactly("c0", "c1", "a0", "a2");
        assertThat(ids(allDeleted)).containsExactly("c0", "c1");
        assertThat(ids(empty)).isEmpty();
        assertThat(first.version()).isNegative();
        assertThat(grown.fragments().getFirst()).isEqualTo(first.fragments().getFirst());
        assertThat(open().deleted(PERSON, grown, grown.fragments().get(1))).isEqualTo(bitmapOf(0, 2));
        assertThat(open().deleted(PERSON, first, first.fragments().get(1))).isEqualTo(bitmapOf());
    }

    @Test
    void longRunsOfDeletionsAreUnderstoodByLance() throws Exception {
        RoaringBitmap deleted = RoaringBitmap.bitmapOfRange(1, 139_999);

        TableVersion version = open().commit(PERSON, null, List.of(new Part(people("a", 140_000), deleted)));

        assertThat(ids(version)).containsExactly("a0", "a139999");
        assertThat(open().deleted(PERSON, version, version.fragments().getFirst()))
                .isEqualTo(deleted);
    }

    @Test
    void filesOutliveRenamesDropsAndAdditions() throws Exception {
        TableStore store = open();
        Property tags = property(22, "tags", new ValueType.ListOf(Scalar.STRING));
        EntityType before = node(property(19, "photo", Scalar.BLOB), tags, AGE);
        List<Column> oldRows = Rows.random(before, "old", 2, 0);
        DataFile oldFile = store.write(before, oldRows);
        TableVersion base = store.commit(before, null, List.of(whole(oldFile)));

        Property renamed = property(AGE.id(), "years", Scalar.I64);
        Property sameNameNewLife = property(30, "age", Scalar.I64);
        EntityType after = node(
                sameNameNewLife,
                renamed,
                property(31, "photo", Scalar.BLOB),
                property(32, "tags", tags.type()),
                property(33, "embedding", new ValueType.VectorOf(2)));
        List<Column> newRows = Rows.random(after, "new", 1, 0);
        TableVersion version = store.commit(after, base, List.of(whole(oldFile), whole(store.write(after, newRows))));

        Column ages = oldRows.get(3);
        assertThat(contents(store.read(after, oldFile, renamed))).isEqualTo(contents(ages));
        assertThat(contents(store.read(after, oldFile, sameNameNewLife))).containsExactly(null, null);
        Map<String, List<Object>> found = scan(after, version);
        assertThat(found.keySet()).containsExactly("__id", "age", "years", "photo", "tags", "embedding");
        assertThat(found.get("years"))
                .containsExactly(ages.get(0), ages.get(1), newRows.get(2).get(0));
        assertThat(found.get("age")).containsExactly(null, null, newRows.get(1).get(0));
        assertThat(found.get("photo")).startsWith(null, null).last().isNotNull();
        assertThat(scan(before, base).get("age")).isEqualTo(contents(ages));
    }

    @Test
    void aVersionSurvivesItsEncoding() throws IOException {
        TableVersion version =
                open().commit(PERSON, null, List.of(new Part(people("a", 3), bitmapOf(2)), whole(people("b", 1))));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        version.writeTo(new DataOutputStream(bytes));

        assertThat(TableVersion.readFrom(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()))))
                .isEqualTo(version);
    }

    @Test
    void aDeletionPastTheLastRowIsRefused() {
        List<Part> parts = List.of(new Part(people("a", 3), bitmapOf(3)));

        assertThatIllegalArgumentException().isThrownBy(() -> open().commit(PERSON, null, parts));
    }

    private void assertComesBack(Column column, String description) {
        Property property = property(21, "p", column.type());
        Column ids = Rows.random(node(), "r", column.size(), 0).getFirst();

        DataFile file = open().write(node(property), List.of(ids, column));

        // Not isEqualTo, which on failure would print megabytes.
        List<Object> written = contents(column);
        boolean same = contents(open().read(node(property), file, property)).equals(written);
        assertThat(same).as(description).isTrue();

        int rows = column.size();
        int[] offsets = IntStream.concat(new Random(rows).ints(100, 0, rows), IntStream.of(rows * 2 / 3, rows - 1))
                .sorted()
                .distinct()
                .toArray();
        boolean sameTaken = contents(open().take(node(property), file, property, offsets))
                .equals(IntStream.of(offsets).mapToObj(written::get).toList());
        assertThat(sameTaken).as("scattered rows of " + description).isTrue();
    }

    DataFile people(String prefix, int rows) {
        return open().write(PERSON, Rows.random(PERSON, prefix, rows, 0));
    }

    static Part whole(DataFile file) {
        return new Part(file, new RoaringBitmap());
    }

    List<Object> ids(TableVersion version) throws Exception {
        return scan(PERSON, version).get("__id");
    }

    /** The table as lance-java shows it, without any of our code. */
    private Map<String, List<Object>> scan(EntityType type, TableVersion version) throws Exception {
        return scan(uri(type), Map.of(), version);
    }

    static Map<String, List<Object>> scan(String uri, Map<String, String> storageOptions, TableVersion version)
            throws Exception {
        ReadOptions options = new ReadOptions.Builder()
                .setVersion(version.version())
                .setStorageOptions(storageOptions)
                .build();
        Map<String, List<Object>> columns = new LinkedHashMap<>();
        try (BufferAllocator allocator = new RootAllocator();
                Dataset dataset = Dataset.open(allocator, uri, options);
                LanceScanner scanner = dataset.newScan();
                ArrowReader reader = scanner.scanBatches()) {
            dataset.getSchema().getFields().forEach(field -> columns.put(field.getName(), new ArrayList<>()));
            while (reader.loadNextBatch()) {
                for (FieldVector vector : reader.getVectorSchemaRoot().getFieldVectors()) {
                    for (int row = 0; row < vector.getValueCount(); row++) {
                        Object value = vector.getObject(row);
                        columns.get(vector.getName()).add(value instanceof Text ? value.toString() : value);
                    }
                }
            }
            assertThat(dataset.countRows()).isEqualTo(columns.get("__id").size());
        }
        return columns;
    }
}
