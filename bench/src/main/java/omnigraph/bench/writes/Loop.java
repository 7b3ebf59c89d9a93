package omnigraph.bench.writes;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import omnigraph.bench.Contender;
import omnigraph.bench.Sample;

/**
 * Threads of this process that each repeat a step, for work that is too slow to need wrk.
 *
 * @param operations how many a step counts for
 * @param cpu what the contender has used so far
 */
record Loop(int threads, int operations, Supplier<Duration> cpu, Step step) implements Contender {
    interface Step {
        void run() throws IOException, InterruptedException;
    }

    @Override
    public Sample measure(Duration length) throws IOException, InterruptedException {
        Duration cpuBefore = cpu.get();
        long start = System.nanoTime();
        Callable<List<Long>> repeat = () -> nanosOfStepsUntil(start + length.toNanos());
        var nanos = new ArrayList<Long>();
        try (var pool = Executors.newFixedThreadPool(threads)) {
            for (Future<List<Long>> thread : pool.invokeAll(Collections.nCopies(threads, repeat))) {
                nanos.addAll(thread.get());
            }
        } catch (ExecutionException failed) {
            throw new IOException(failed.getCause());
        }
        Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
        Collections.sort(nanos);
        double p99Micros = nanos.get(nanos.size() * 99 / 100) / 1e3;
        return Sample.of(
                (long) nanos.size() * operations,
                0,
                elapsed,
                p99Micros,
                cpu.get().minus(cpuBefore));
    }

    private List<Long> nanosOfStepsUntil(long end) throws IOException, InterruptedException {
        var nanos = new ArrayList<Long>();
        for (long before = System.nanoTime(); before - end < 0; before = System.nanoTime()) {
            step.run();
            nanos.add(System.nanoTime() - before);
        }
        return nanos;
    }
}
