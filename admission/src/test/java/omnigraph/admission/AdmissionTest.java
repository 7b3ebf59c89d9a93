package omnigraph.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class AdmissionTest {
    private final Limits small =
            Limits.defaults().with(Limit.READ_INFLIGHT_MAX, 4).with(Limit.READ_BYTES_MAX, 100);
    private final Admission admission = Admission.within(small);
    private final Lane lane = admission.reads();

    @Test
    void defaultsAdmitTenThousandReadsAndAThousandWritesOfOneActor() {
        var roomy = Admission.within(Limits.defaults());
        IntStream.range(0, 10_000).forEach(_ -> roomy.reads().admit("one", 500));
        IntStream.range(0, 1_000).forEach(_ -> roomy.writes().admit("one", 500));
        assertThat(roomy.inFlight()).isEqualTo(11_000);
    }

    @Test
    void anActorAtItsShareLeavesRoomForAnother() {
        Permit[] held =
                IntStream.range(0, 3).mapToObj(_ -> lane.admit("loud", 0)).toArray(Permit[]::new);
        assertRefused(() -> lane.admit("loud", 0), ErrorCode.OVERLOADED, "share of read_inflight_max");
        lane.admit("quiet", 0);
        assertRefused(() -> lane.admit("third", 0), ErrorCode.OVERLOADED, "server has reached read_inflight_max");

        held[0].release();
        held[0].release();
        assertThat(lane.inFlight()).isEqualTo(3);
    }

    @Test
    void memoryIsCountedAndARefusalKeepsNothing() {
        Permit first = lane.admit("a", 70);
        assertRefused(() -> lane.admit("a", 10), ErrorCode.OVERLOADED, "read_bytes_max");
        assertRefused(() -> lane.admit("b", 40), ErrorCode.OVERLOADED, "read_bytes_max");
        assertThat(lane.inFlight()).isEqualTo(1);

        first.resize(10);
        lane.admit("b", 75).release();
        first.release();
        first.resize(70);
        lane.admit("a", 1_000_000);
        lane.admit("b", 25);
    }

    @Test
    void racingActorsNeverExceedTheLane() {
        var inside = new AtomicInteger();
        var most = new AtomicInteger();
        IntStream.range(0, 20_000).parallel().forEach(i -> {
            try {
                Permit permit = lane.admit("actor" + i % 3, 60);
                most.accumulateAndGet(inside.incrementAndGet(), Math::max);
                inside.decrementAndGet();
                permit.release();
            } catch (GraphException e) {
                assertThat(e.code()).isEqualTo(ErrorCode.OVERLOADED);
            }
        });
        assertThat(most).hasValue(1);
        assertThat(lane.inFlight()).isZero();
    }

    @Test
    void drainingRefusesNewWorkAndWaitsForTheRest() {
        Permit running = lane.admit(null, 0);
        assertThat(admission.drain(Deadline.after(Duration.ZERO))).isFalse();
        assertRefused(() -> lane.admit(null, 0), ErrorCode.UNAVAILABLE, "shutting down");
        Thread.startVirtualThread(running::release);
        assertThat(admission.drain(Deadline.after(Duration.ofMinutes(1)))).isTrue();
    }

    @Test
    void anActorWhoseTasksAllHangLeavesAThreadForAnother() throws InterruptedException {
        var gate = new Semaphore(0);
        var loudDone = new CountDownLatch(1_000);
        var quietDone = new CountDownLatch(1);
        try (var pool = new FairPool("test", small.with(Limit.READ_THREADS, 4), Limit.READ_THREADS)) {
            for (int i = 0; i < 1_000; i++) {
                pool.shareOf("loud").execute(() -> {
                    gate.acquireUninterruptibly();
                    loudDone.countDown();
                });
            }
            pool.shareOf("quiet").execute(quietDone::countDown);
            quietDone.await();
            assertThat(loudDone.getCount()).isEqualTo(1_000);
            gate.release(1_000);
            loudDone.await();
        }
    }

    @Test
    void theEnvironmentSetsLimits() {
        Limits limits = Limits.fromEnvironment(Map.of("OMNIGRAPH_READ_INFLIGHT_MAX", "0", "OMNIGRAPH_IO_THREADS", ""));
        assertRefused(() -> Admission.within(limits).reads().admit("a", 0), ErrorCode.OVERLOADED, "(0)");
        assertRefused(
                () -> Limits.fromEnvironment(Map.of("OMNIGRAPH_QUERY_MEMORY_BYTES", "1GB")),
                ErrorCode.INVALID_INPUT,
                "OMNIGRAPH_QUERY_MEMORY_BYTES must be a whole number");
        assertRefused(
                () -> Limits.fromEnvironment(Map.of("OMNIGRAPH_READ_THREADS", "0")), ErrorCode.INVALID_INPUT, "from 1");
    }

    private static void assertRefused(ThrowingCallable call, ErrorCode code, String message) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        GraphException.class, e -> assertThat(e.code()).isEqualTo(code))
                .hasMessageContaining(message);
    }
}
