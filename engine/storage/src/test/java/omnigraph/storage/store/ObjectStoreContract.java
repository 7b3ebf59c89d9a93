package omnigraph.storage.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import omnigraph.storage.Rivals;
import omnigraph.storage.store.ObjectStore.Item;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public abstract class ObjectStoreContract {
    /** Opens another handle on this test's root. */
    protected abstract ObjectStore open();

    @Test
    void oneOfManyRacersCreatesAKey() throws Exception {
        List<Boolean> created = Rivals.race(3, racer -> open().putIfAbsent("a/b/c", new byte[] {(byte) racer}));

        assertThat(created).containsOnlyOnce(true);
        assertThat(open().get("a/b/c")).containsExactly(created.indexOf(true));
    }

    @Test
    void emptyIsNotAbsent() {
        open().putIfAbsent("empty", new byte[0]);

        assertThat(open().get("empty")).isEmpty();
        assertThat(open().get("absent")).isNull();
        assertThat(open().get("empty", 0, 1)).isEmpty();
        assertThat(open().get("absent", 0, 1)).isNull();
        assertThat(open().size("empty")).hasValue(0);
    }

    @Test
    void aRangeStopsAtTheEnd() {
        open().putIfAbsent("k", new byte[] {0, 1, 2, 3});

        assertThat(open().get("k", 1, 2)).containsExactly(1, 2);
        assertThat(open().get("k", 3, 9)).containsExactly(3);
        assertThat(open().get("k", 9, 1)).isEmpty();
    }

    @Test
    void aStreamedObjectAppearsOnlyWhenCommitted() {
        byte[] bytes = new byte[1_000_003];
        new Random(1).nextBytes(bytes);
        try (ObjectStore.Writer kept = open().create("kept");
                ObjectStore.Writer dropped = open().create("dropped")) {
            kept.write(ByteBuffer.wrap(bytes, 0, 7));
            kept.write(ByteBuffer.wrap(bytes, 7, bytes.length - 7));
            dropped.write(ByteBuffer.wrap(bytes));
            assertThat(open().list("")).isEmpty();
            assertThat(kept.commit()).isTrue();
        }

        assertThat(open().list("")).containsExactly("kept");
        assertThat(open().get("kept")).isEqualTo(bytes);
    }

    @Test
    void listsByPrefixInOrder() {
        ObjectStore store = open();
        List.of("b", "a/z", "a/b/c", "ab", "a/bb", "a/gone").forEach(key -> store.putIfAbsent(key, new byte[1]));
        store.delete("a/gone");
        store.delete("a/gone");

        assertThat(store.list("a")).containsExactly("a/b/c", "a/bb", "a/z", "ab");
        assertThat(store.list("a/b")).containsExactly("a/b/c", "a/bb");
        assertThat(store.list("a/b/")).containsExactly("a/b/c");
        assertThat(store.list("none/")).isEmpty();
    }

    @Test
    void aListingStartsAfterAKeyAndStopsAtItsLimit() {
        ObjectStore store = open();
        List.of("a/1", "a/2", "a/3", "a/4", "b/1").forEach(key -> store.putIfAbsent(key, new byte[1]));

        assertThat(store.list("a/", "a/1", 2)).containsExactly("a/2", "a/3");
        assertThat(store.list("a/", "a/25", 9)).containsExactly("a/3", "a/4");
        assertThat(store.list("a/", "a/4", 9)).isEmpty();
    }

    @Test
    void replaceWritesWhetherOrNotThereIsAnObject() {
        assertThat(open().size("a/k")).isEmpty();
        open().replace("a/k", new byte[] {1, 2});
        open().replace("a/k", new byte[] {3});

        assertThat(open().get("a/k")).containsExactly(3);
        assertThat(open().size("a/k")).hasValue(1);
        assertThat(open().size("a")).isEmpty();
    }

    @Test
    void readsIntoABuffer() {
        open().putIfAbsent("k", new byte[] {0, 1, 2, 3});
        ByteBuffer target = ByteBuffer.allocateDirect(4).put((byte) 9);

        assertThat(open().read("k", 2, target)).isTrue();
        assertThat(open().read("k", 4, target)).isTrue();
        assertThat(open().read("absent", 0, target)).isFalse();
        assertThat(target.flip()).isEqualTo(ByteBuffer.wrap(new byte[] {9, 2, 3}));
    }

    @Test
    void aLargeObjectIsWholeAndNeverOverwritten() {
        byte[] bytes = new byte[(8 << 20) + 5];
        new Random(2).nextBytes(bytes);

        assertThat(write(open(), "large", bytes)).isTrue();
        assertThat(write(open(), "large", new byte[bytes.length])).isFalse();
        assertThat(write(open(), "large", new byte[1])).isFalse();
        assertThat(Arrays.mismatch(open().get("large"), bytes)).isEqualTo(-1);
    }

    @Test
    void aKeyIsAnyText() {
        List<String> keys = List.of("a b+c", "b%20&<x>=?#", "caf\u00e9/*~'\"");
        keys.forEach(key -> open().putIfAbsent(key, key.getBytes(UTF_8)));

        assertThat(open().list("")).isEqualTo(keys);
        assertThat(open().list("a b+")).containsExactly("a b+c");
        keys.forEach(key -> assertThat(open().get(key)).asString(UTF_8).isEqualTo(key));
        open().sweep(open().inventory(""));
        assertThat(open().list("")).isEmpty();
    }

    @Test
    void aSweepTakesItemsOfAnInventoryEvenIfTheyAreGone() {
        List.of("a/1", "a/b/2", "ab").forEach(key -> open().putIfAbsent(key, new byte[key.length()]));
        List<Item> items = open().inventory("a/");
        open().sweep(items);
        open().sweep(items);

        assertThat(items).containsExactlyInAnyOrder(new Item("a/1", 3), new Item("a/b/2", 5));
        assertThat(open().inventory("a/")).isEmpty();
        assertThat(open().list("")).containsExactly("ab");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/a", "../a", "a/../../b", "a//b", "a/", ".staging/a"})
    void aKeyCannotLeaveTheStore(String key) {
        assertThatIllegalArgumentException().isThrownBy(() -> open().get(key));
        assertThatIllegalArgumentException().isThrownBy(() -> open().putIfAbsent(key, new byte[1]));
    }

    protected static boolean write(ObjectStore store, String key, byte[] bytes) {
        try (ObjectStore.Writer writer = store.create(key)) {
            writer.write(ByteBuffer.wrap(bytes));
            return writer.commit();
        }
    }
}
