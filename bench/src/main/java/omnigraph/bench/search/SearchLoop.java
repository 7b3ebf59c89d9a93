package omnigraph.bench.search;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import omnigraph.bench.Contender;
import omnigraph.bench.Sample;

/** Threads that each run one search after another. {@code search} takes the number of a query, below {@code queries}. */
record SearchLoop(int threads, int queries, IntFunction<?> search) implements Contender {
    @Override
    public Sample measure(Duration length) {
        Duration cpuBefore = cpu();
        long start = System.nanoTime();
        List<CompletableFuture<LongStream>> loops = Stream.generate(() ->
                        CompletableFuture.supplyAsync(() -> run(start + length.toNanos()), Thread.ofPlatform()::start))
                .limit(threads)
                .toList();
        long[] latencies = loops.stream().flatMapToLong(CompletableFuture::join).toArray();
        Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
        Arrays.sort(latencies);
        double p99Micros = latencies[(int) (latencies.length * 0.99)] / 1e3;
        return Sample.of(latencies.length, 0, elapsed, p99Micros, cpu().minus(cpuBefore));
    }

    private LongStream run(long end) {
        LongStream.Builder latencies = LongStream.builder();
        long now = System.nanoTime();
        do {
            long before = now;
            var _ = search.apply(ThreadLocalRandom.current().nextInt(queries));
            now = System.nanoTime();
            latencies.add(now - before);
        } while (now < end);
        return latencies.build();
    }

    static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
