package omnigraph.graph.index;

import static org.assertj.core.api.Assertions.assertThat;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import omnigraph.compiler.type.Scalar;
import omnigraph.storage.column.Column;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeyTreeTest {
    private static final String[] PIECES = {"", "a", "b", "\0", "é", "1234567", "prefix/that/is/shared/"};

    private int pagesRead;

    static IntStream seeds() {
        return IntStream.range(0, 24);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void treesMergeToTheKeysAndRowsOfASortedMap(int seed) {
        Random random = new Random(seed);
        TreeMap<Key, IntArrayList> expected = new TreeMap<>();
        KeyMerge all = new KeyMerge();
        KeyMerge some = new KeyMerge();
        for (int file = 0, firstRow = 0; file <= seed % 3; file++) {
            List<Column> columns = randomColumns(random, seed % 4 == 0);
            for (int row = 0; row < columns.getFirst().size(); row++) {
                Key key = Key.of(columns, row);
                if (key != null) {
                    expected.computeIfAbsent(key, _ -> new IntArrayList()).add(firstRow + row);
                }
            }
            byte[] tree = KeyTree.of(columns);
            all.add(open(tree), firstRow, new KeyBuffer());
            some.add(open(tree), firstRow, new KeyBuffer());
            firstRow += columns.getFirst().size();
        }

        KeyBuffer least = new KeyBuffer();
        for (Map.Entry<Key, IntArrayList> entry : expected.entrySet()) {
            assertThat(all.peek(least)).isTrue();
            assertThat(least.toKey()).isEqualTo(entry.getKey());
            assertThat(take(all, entry.getKey())).isEqualTo(entry.getValue());
            if (random.nextInt(200) == 0) {
                assertThat(take(some, entry.getKey())).isEqualTo(entry.getValue());
            }
        }
        assertThat(all.peek(least)).isFalse();
    }

    @Test
    void aSearchReadsOnePageOfEachLevel() {
        Column ids = Column.of(Scalar.STRING, 0);
        IntStream.range(0, 1_000_000).forEach(n -> ids.add("id" + n * 7919L % 1_000_003));
        byte[] tree = KeyTree.of(List.of(ids));
        KeyCursor cursor = open(tree);

        assertThat(cursor.find(Key.of("id" + 7919 * 5))).isTrue();

        assertThat(cursor.row()).isEqualTo(5);
        assertThat(pagesRead).as("the header and three levels").isEqualTo(4);
        assertThat(cursor.find(Key.of("j"))).isFalse();
        assertThat(tree.length).as("less than the ids themselves").isLessThan(7_000_000);
    }

    private static List<Column> randomColumns(Random random, boolean withNumbers) {
        Column texts = Column.of(Scalar.STRING, 0);
        Column numbers = Column.of(Scalar.I64, 0);
        int pieces = 1 + random.nextInt(8);
        for (int left = random.nextInt(1 << random.nextInt(16)) + 1; left > 0; left--) {
            StringBuilder text = new StringBuilder(random.nextInt(500) == 0 ? "long".repeat(2000) : "");
            random.ints(random.nextInt(pieces + 1), 0, PIECES.length).forEach(piece -> text.append(PIECES[piece]));
            texts.add(random.nextInt(20) == 0 ? null : text.toString());
            numbers.add(random.nextLong(-3, 3));
        }
        return withNumbers ? List.of(numbers, texts) : List.of(texts);
    }

    private static Object take(KeyMerge merge, Key key) {
        IntArrayList rows = new IntArrayList();
        merge.take(KeyBuffer.of(key), rows::add);
        return rows;
    }

    private KeyCursor open(byte[] tree) {
        return KeyCursor.open(offset -> {
            pagesRead++;
            ByteBuffer rest = ByteBuffer.wrap(tree).slice(offset, tree.length - offset);
            return KeyTree.PAGE.body(rest.slice(0, (int) KeyTree.PAGE.claimedSize(rest)), "the tree");
        });
    }
}
