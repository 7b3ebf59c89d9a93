package omnigraph.storage.cache;

import static omnigraph.storage.Faults.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.storage.Faults;
import omnigraph.storage.Rivals;
import omnigraph.storage.store.Concurrently;
import omnigraph.storage.store.FailureClass;
import omnigraph.storage.store.ObjectReader;
import omnigraph.storage.store.ObjectStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlockReaderTest extends CacheFixture {
    @Test
    void aRangeDeepInAHugeObjectFetchesOneBlockOnce() throws IOException {
        long deep = (63L << 30) + 3 * BLOCK;
        byte[] mark = bytes(5000);
        stored("huge", 1);
        Faults.overwrite(remoteFolder.resolve("huge"), deep + 77, mark);

        assertThat(download("huge", deep + 77, 5000)).isEqualTo(mark);
        assertThat(download("huge", deep + 77, 5000)).isEqualTo(mark);

        assertThat(requests).containsExactly(new Range(deep, BLOCK));
        assertThat(cache.usage()).isEqualTo(new DiskCache.Usage(12 << 10, 256 * MIB, 1, 1, 0));
    }

    @Test
    void aLongRangeStartsSmallAndFetchesEachByteOnce() {
        byte[] bytes = stored("k", 24 * MIB);

        assertThat(Arrays.equals(download("k", 0, 20 * MIB), Arrays.copyOf(bytes, 20 * MIB)))
                .isTrue();

        assertThat(requests).contains(new Range(0, 2 * BLOCK));
        assertThat(requestedBytes()).isEqualTo(20 * MIB);
    }

    @Test
    void aReaderThatStopsHasDrawnLittle() throws IOException {
        stored("k", 9 * MIB);
        try (ObjectReader reader = store.reader("k")) {
            reader.expect(0, 9 * MIB, 0);
            reader.read(0, ByteBuffer.allocate(BLOCK));
            reader.read(BLOCK, ByteBuffer.allocate(BLOCK));
        }
        cache.close();

        assertThat(requestedBytes()).as("more than it read").isBetween(3L * BLOCK, 4L * BLOCK);
    }

    @Test
    void rangesThatFollowOneAnotherAreFetchedAhead() throws IOException {
        stored("k", 9 * MIB);
        for (long range = 0; range < 2; range++) {
            try (ObjectReader reader = store.reader("k")) {
                reader.expect(range * MIB, (range + 1) * MIB, 9 * MIB);
                reader.read(range * MIB, ByteBuffer.allocate(MIB));
            }
        }
        cache.close();

        assertThat(requestedBytes()).isEqualTo(4 * MIB);
    }

    @Test
    void readersOfOneBlockShareOneRequestAndItsFailure() {
        byte[] bytes = stored("k", 100);
        var answered = new CompletableFuture<Void>();
        beforeRequest = answered::join;
        List<ObjectReader> readers =
                Stream.generate(() -> store.reader("k")).limit(100).toList();
        var waits = readers.stream().map(reader -> reader.prepare(0, 100)).toList();

        answered.completeExceptionally(FailureClass.TRANSIENT.failure("gone", null));

        waits.forEach(wait -> assertFails(ErrorCode.UNAVAILABLE, () -> Concurrently.await(wait)));
        assertThat(requests).hasSize(1);
        readers.forEach(ObjectReader::close);
        beforeRequest = () -> {};
        assertThat(store.get("k", 0, 100)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, BLOCK - 1, BLOCK, BLOCK + 1, Extent.BYTES, Extent.BYTES + 1})
    void anObjectEndsWhereItDoesWhetherFetchedWrittenOrInherited(int length) throws IOException {
        byte[] bytes = stored("fetched", length);
        store.putIfAbsent("written", bytes);

        for (int life = 0; life < 2; life++) {
            for (String key : List.of("fetched", "written")) {
                assertThat(store.get(key, length + 3L * BLOCK, 9)).isEmpty();
                assertThat(Arrays.equals(store.get(key, 0, Integer.MAX_VALUE), bytes))
                        .isTrue();
                assertThat(store.get(key, length, 9)).isEmpty();
            }
            restart(256 * MIB);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 300_000, 6 * MIB, 24 * MIB})
    void racingReadersGetTheRightBytesFromACacheOfAnySize(int capacity) throws Exception {
        restart(capacity);
        List<byte[]> objects = List.of(stored("0", 17 * MIB + 5), stored("1", 9 * MIB), stored("2", 70_000));

        List<Boolean> right = Rivals.race(6, racer -> {
            Random own = new Random(racer);
            boolean allRight = true;
            for (int i = 0; i < 40; i++) {
                int object = own.nextInt(objects.size());
                byte[] bytes = objects.get(object);
                int from = own.nextInt(bytes.length);
                int length = Math.min(bytes.length - from, 1 << own.nextInt(23));
                byte[] read = download(Integer.toString(object), from, length);
                allRight &= Arrays.equals(read, 0, length, bytes, from, from + length)
                        && cache.usage().bytes() <= capacity;
                if (i % 16 == racer) {
                    store.forgetAll();
                }
            }
            return allRight;
        });

        assertThat(right).containsOnly(true);
        store.forgetAll();
        await(() -> cache.usage().bytes() == 0);
        assertThat(copies()).isEmpty();
    }

    @Test
    void smallReadsPastAFullCacheShareRequests() throws IOException {
        restart(0);
        byte[] bytes = stored("k", BLOCK);
        ByteBuffer all = ByteBuffer.allocate(BLOCK);

        try (ObjectReader reader = store.reader("k")) {
            reader.expect(0, BLOCK, 0);
            for (int at = 0; at < BLOCK; at += 1024) {
                reader.read(at, all.slice(at, 1024));
            }
        }

        assertThat(all.array()).isEqualTo(bytes);
        assertThat(requests).hasSize(2);
    }

    @Test
    void whatIsWrittenIsCachedOnlyIfTheStoreTookIt() throws IOException {
        byte[] theirs = stored("taken", MIB);
        byte[] ours = bytes(MIB + 5);
        for (String key : List.of("free", "taken", "dropped")) {
            try (ObjectStore.Writer writer = store.create(key)) {
                writer.write(ByteBuffer.wrap(ours, 0, 7));
                writer.write(ByteBuffer.wrap(ours, 7, ours.length - 7));
                assertThat(!key.equals("dropped") && writer.commit()).isEqualTo(key.equals("free"));
            }
        }

        assertThat(copies()).hasSize(1);
        assertThat(readsBack("free", ours)).isTrue();
        assertThat(requests).isEmpty();
        assertThat(readsBack("taken", theirs)).isTrue();
    }

    @Test
    void aLargeWriteKeepsOnlyItsStart() throws IOException {
        restart(4 * MIB);
        byte[] bytes = bytes(3 * MIB);

        store.putIfAbsent("k", bytes);

        assertThat(readsBack("k", bytes)).isTrue();
        assertThat(requestedBytes()).isEqualTo(2 * MIB);
    }
}
