package omnigraph.bench.history;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import omnigraph.bench.Contender;
import omnigraph.bench.Sample;

/** Times one part of a step, and leaves out what sets it up and tidies after it. */
final class Stopwatch {
    private final LongArrayList nanos = new LongArrayList();

    private Stopwatch() {}

    /** A measurement ends early after {@code mostSteps}, so that steps that write barely change the graph's shape. */
    static Contender repeating(Consumer<Stopwatch> step, int mostSteps) {
        return length -> {
            var watch = new Stopwatch();
            Duration cpuBefore = cpu();
            long start = System.nanoTime();
            while (watch.nanos.size() < mostSteps && System.nanoTime() - start < length.toNanos()) {
                step.accept(watch);
            }
            return watch.sample(cpu().minus(cpuBefore), System.nanoTime() - start);
        };
    }

    <T> T time(Supplier<T> part) {
        long before = System.nanoTime();
        T result = part.get();
        nanos.add(System.nanoTime() - before);
        return result;
    }

    /** The timed parts are charged their share, by time, of the process's CPU. */
    private Sample sample(Duration cpu, long elapsed) {
        long timed = nanos.longStream().sum();
        nanos.unstableSort(null);
        double p99Micros = nanos.getLong(nanos.size() * 99 / 100) / 1e3;
        Duration share = Duration.ofNanos((long) (cpu.toNanos() * ((double) timed / elapsed)));
        return Sample.of(nanos.size(), 0, Duration.ofNanos(timed), p99Micros, share);
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
