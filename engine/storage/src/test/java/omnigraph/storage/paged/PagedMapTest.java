package omnigraph.storage.paged;

import static omnigraph.storage.Faults.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.storage.Faults;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PagedMapTest {
    private ObjectStore store;

    @BeforeEach
    void openStore(@TempDir Path root) {
        store = ObjectStore.local(root);
    }

    /** Long keys make a deep tree of few entries. */
    @ParameterizedTest
    @CsvSource({"1, 0, 3000", "2, 900, 400", "3, 3000, 100", "4, 16000, 30"})
    void everyRevisionAgreesWithATreeMap(long seed, int keyPadding, int batch) {
        Random random = new Random(seed);
        TreeMap<String, byte[]> model = new TreeMap<>();
        Map<String, TreeMap<String, byte[]>> history = new TreeMap<>();
        PagedMap map = PagedMap.empty(store);
        for (int round = 0; round < 40; round++) {
            SortedMap<String, byte[]> changes = new TreeMap<>();
            if (round % 5 == 4) {
                String from = key(random, batch, 0);
                model.tailMap(from).keySet().stream()
                        .limit(random.nextInt(model.size() + 1))
                        .forEach(key -> changes.put(key, null));
            }
            for (int left = random.nextInt(random.nextBoolean() ? batch : 3); left > 0; left--) {
                changes.put(key(random, batch, keyPadding), random.nextInt(4) == 0 ? null : value(random));
            }

            map = map.with(changes);
            changes.forEach((key, value) -> model.compute(key, (_, _) -> value));

            history.put(map.root(), new TreeMap<>(model));
            for (int probe = 0; probe < 30; probe++) {
                String key = key(random, batch, keyPadding);
                assertThat(map.get(key)).isEqualTo(model.get(key));
            }
            String first = key(random, batch, keyPadding);
            assertSame(map.from(first), model.tailMap(first));
        }
        history.forEach((root, expected) -> assertSame(PagedMap.at(store, root).from(""), expected));
    }

    @Test
    void aSmallChangeToALargeMapWritesOneSmallObject() throws IOException {
        SortedMap<String, byte[]> entries = numbered(200_000);
        byte[] large = new byte[3 << 20];
        new Random(1).nextBytes(large);
        entries.put("head", large);
        PagedMap map = PagedMap.empty(store).with(entries);
        Set<String> before = new HashSet<>(store.list(""));

        PagedMap next = map.with(new TreeMap<>(Map.of("g", new byte[16])));

        List<String> written = new ArrayList<>(store.list(""));
        written.removeAll(before);
        assertThat(written).hasSize(1);
        assertThat(Files.size(store.localFile(written.getFirst()).path())).isLessThan(50_000);
        assertThat(next.get("head")).isEqualTo(large);
        assertThat(map.get("g")).isNull();
    }

    @Test
    void aMapShrinksWithItsKeys() {
        SortedMap<String, byte[]> entries = numbered(50_000);
        PagedMap map = PagedMap.empty(store).with(entries);
        entries.replaceAll((key, value) -> key.endsWith("000") ? value : null);

        PagedMap few = map.with(entries);
        entries.replaceAll((_, _) -> null);

        assertThat(new Pages(store).read(Address.parse(few.root())).isLeaf()).isTrue();
        assertThat(few.from("")).hasSize(50);
        assertThat(few.with(entries).root()).isEqualTo(PagedMap.empty(store).root());
    }

    @Test
    void callersCannotChangeAValue() {
        byte[] value = {1};
        PagedMap map = PagedMap.empty(store).with(new TreeMap<>(Map.of("k", value)));

        value[0] = 2;
        map.get("k")[0] = 3;

        assertThat(map.get("k")).containsExactly(1);
    }

    @Test
    void aDamagedOrMissingPageIsAnError() throws IOException {
        String root = PagedMap.empty(store).with(numbered(3)).root();
        String pack = store.list("").getFirst();

        Faults.flipByte(store.localFile(pack).path(), 30);
        assertFails(ErrorCode.CORRUPT, () -> PagedMap.at(store, root).get("k")).withMessageContaining(pack);
        store.delete(pack);
        assertFails(ErrorCode.CORRUPT, () -> PagedMap.at(store, root).get("k")).withMessageContaining("missing");
    }

    @Test
    void anOverlongKeyIsRefused() {
        var changes = new TreeMap<>(Map.of("k".repeat(PagedMap.MAX_KEY_CHARS + 1), new byte[0]));

        assertFails(ErrorCode.LIMIT_EXCEEDED, () -> PagedMap.empty(store).with(changes));
        assertThat(store.list("")).isEmpty();
    }

    private static SortedMap<String, byte[]> numbered(int count) {
        SortedMap<String, byte[]> entries = new TreeMap<>();
        for (int i = 0; i < count; i++) {
            entries.put("commit/" + (1_000_000 + i), new byte[16]);
        }
        return entries;
    }

    private static String key(Random random, int batch, int padding) {
        return random.nextInt(4 * batch) + "é🙂\0" + "x".repeat(padding);
    }

    private static byte[] value(Random random) {
        byte[] value = new byte[random.nextInt(random.nextInt(20) == 0 ? 3000 : 20)];
        random.nextBytes(value);
        return value;
    }

    private static void assertSame(Iterable<Map.Entry<String, byte[]>> actual, SortedMap<String, byte[]> expected) {
        Iterator<Map.Entry<String, byte[]>> entries = actual.iterator();
        expected.forEach((key, value) -> {
            Map.Entry<String, byte[]> entry = entries.next();
            assertThat(entry.getKey()).isEqualTo(key);
            assertThat(entry.getValue()).isEqualTo(value);
        });
        assertThat(entries).isExhausted();
    }
}
