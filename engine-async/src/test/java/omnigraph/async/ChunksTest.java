package omnigraph.async;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import io.smallrye.mutiny.subscription.UniEmitter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import omnigraph.admission.Limit;
import omnigraph.admission.Limits;
import omnigraph.compiler.error.GraphException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ChunksTest {
    /** An executor that runs only when told to. */
    private final Queue<Runnable> tasks = new ArrayDeque<>();

    private final List<String> calls = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void aSourceIsAskedOnlyOnDemandAndClosedOnceOnCancel() {
        var taker = Chunks.produce(tasks::add, counting(100, -1)).subscribe().withSubscriber(AssertSubscriber.create());
        taker.request(2);
        runTasks();
        assertThat(calls).containsExactly("next", "next");

        taker.request(1).cancel();
        runTasks();
        assertThat(calls).containsExactly("next", "next", "close");
    }

    @Test
    void aFailingSourceIsClosedAndItsFailureReachesABlockingReader() throws IOException {
        try (var engine = new Engine(Limits.defaults())) {
            var pool = engine.reads().shareOf(null);
            try (InputStream whole = Chunks.inputStream(Chunks.produce(pool, counting(5, -1)))) {
                assertThat(whole.readAllBytes()).containsExactly(1, 2, 3, 4, 5);
            }
            calls.clear();
            assertThatThrownBy(() -> Chunks.inputStream(Chunks.produce(pool, counting(5, 3)))
                            .readAllBytes())
                    .hasMessage("broken");
            assertThat(calls).containsExactly("next", "next", "next", "close");
        }
    }

    @Test
    void aBodyIsReadOnlyALittleAheadOfItsSink() {
        var taken = new AtomicInteger();
        Multi<ByteBuffer> body = Multi.createFrom()
                .range(0, 1_000)
                .invoke(taken::incrementAndGet)
                .map(_ -> ByteBuffer.allocate(1));
        var spooled = Chunks.drain(body, tasks::add, new Spool(folder, Limits.defaults()))
                .subscribeAsCompletionStage();
        assertThat(taken.get()).isBetween(1, 8);
        runTasks();
        assertThat(spooled.join()).hasBinaryContent(new byte[1_000]);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, Spool.MEMORY_MAX_BYTES, Spool.MEMORY_MAX_BYTES + 1, 3_000_000})
    void aSpoolGivesBackItsBytesAndLeavesNoFile(int size) throws IOException {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        try (InputStream spooled = spool(bytes, Limits.defaults())) {
            assertThat(spooled.readAllBytes()).isEqualTo(bytes);
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aSpoolPastItsLimitFailsAndLeavesNoFile() {
        Limits limits = Limits.defaults().with(Limit.LOAD_SOURCE_MAX_BYTES, 500_000);
        assertThatThrownBy(() -> spool(new byte[600_000], limits)).hasMessageContaining("load_source_max_bytes");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aPermitFollowsItsWorkAndNotItsCaller() {
        try (var engine = new Engine(Limits.defaults())) {
            var lane = engine.admission().writes();
            List<UniEmitter<? super String>> running = new ArrayList<>();
            Tasks.admitted(lane, "a", 1, () -> Uni.createFrom().<String>emitter(running::add))
                    .subscribe()
                    .with(calls::add)
                    .cancel();
            assertThat(lane.inFlight()).isOne();
            running.getFirst().complete("done");
            assertThat(lane.inFlight()).isZero();
        }
    }

    private InputStream spool(byte[] bytes, Limits limits) {
        int piece = 7_001;
        Multi<ByteBuffer> body = Multi.createFrom()
                .range(0, bytes.length / piece + 1)
                .map(i -> ByteBuffer.wrap(bytes, i * piece, Math.min(piece, bytes.length - i * piece)));
        try (var engine = new Engine(limits)) {
            return Chunks.drain(body, engine.io().shareOf(null), new Spool(folder, limits))
                    .await()
                    .indefinitely();
        }
    }

    private Chunks.Source<Chunk> counting(int upTo, int failAt) {
        return new Chunks.Source<>() {
            private int made;

            @Override
            public Chunk next() {
                calls.add("next");
                if (++made == failAt) {
                    throw GraphException.invalidInput("broken");
                }
                return new Chunk(new byte[] {(byte) made}, exhausted());
            }

            @Override
            public boolean exhausted() {
                return made == upTo;
            }

            @Override
            public void close() {
                calls.add("close");
            }
        };
    }

    private void runTasks() {
        while (!tasks.isEmpty()) {
            tasks.remove().run();
        }
    }
}
