package omnigraph.graph.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.graph.cache.DerivedCache;
import omnigraph.storage.lance.TableStore;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

class KeyJoinTest {
    private static final EntityType TYPE = SchemaCompiler.compile(
                    "node N { text: String? @unique  number: I64? @unique }")
            .catalog()
            .node("N");

    @TempDir
    Path root;

    /** Files of every size, with dead rows and an overlay, and a cache that holds none of them. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void agreesWithAHashJoinWhetherItSearchesOrSweeps(int position) {
        Random random = new Random(position);
        DataFiles files =
                new DataFiles(TableStore.local(root), ObjectStore.local(root), new DerivedCache(64 << 10), 1L << 30);
        List<Object[]> rows = new ArrayList<>();
        FileBuilder builder = new FileBuilder(TYPE, files);
        for (int size : List.of(60_000, 40, 20_000, 5_000, 1)) {
            IntStream.range(0, size).forEach(_ -> builder.add(addRow(rows, random)));
            builder.flush();
        }
        List<Change> overlay = IntStream.range(0, 300)
                .mapToObj(_ -> new Change(Change.Kind.INSERT, addRow(rows, random)))
                .toList();
        Table table = Table.of(TYPE, builder.files(), files)
                .apply(overlay)
                .without(RoaringBitmap.bitmapOfUnordered(
                        random.ints(9_000, 0, rows.size()).toArray()));
        Map<Object, RoaringBitmap> byValue = new HashMap<>();
        table.live()
                .forEach((int row) -> byValue.computeIfAbsent(rows.get(row)[position], _ -> new RoaringBitmap())
                        .add(row));
        byValue.remove(null);
        List<Property> key = List.of(TYPE.columns().get(position));

        for (int suspects : List.of(1, 50, 1_500, 30_000, 500_000)) {
            RoaringBitmap left = RoaringBitmap.bitmapOfUnordered(
                    random.ints(suspects, 0, rows.size()).toArray());
            KeyJoin join = new KeyJoin(table, key, left, table, key);

            assertThat(join.matches())
                    .isEqualTo(RoaringBitmap.or(left.stream()
                            .mapToObj(row -> rows.get(row)[position])
                            .distinct()
                            .filter(byValue::containsKey)
                            .map(byValue::get)
                            .iterator()));
            for (int[] bounds : new int[][] {{1, Integer.MAX_VALUE}, {0, 4}, {0, 500}}) {
                int first = left.stream()
                        .filter(row -> rows.get(row)[position] != null)
                        .filter(row -> {
                            int count = byValue.getOrDefault(rows.get(row)[position], new RoaringBitmap())
                                    .getCardinality();
                            return count < bounds[0] || count > bounds[1];
                        })
                        .findFirst()
                        .orElse(Table.NO_ROW);
                assertThat(join.firstOutside(bounds[0], bounds[1])).isEqualTo(first);
            }
        }
    }

    /** One value in fifty is the same, so that its rows fill many pages. */
    private static Object[] addRow(List<Object[]> rows, Random random) {
        long value = random.nextInt(50) == 0 ? 0 : random.nextLong(100_000);
        boolean given = random.nextInt(10) > 0;
        rows.add(new Object[] {"id" + rows.size(), given ? "t" + value : null, given ? value : null});
        return rows.getLast();
    }
}
