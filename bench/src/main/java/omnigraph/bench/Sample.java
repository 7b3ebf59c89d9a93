package omnigraph.bench;

import java.time.Duration;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** One measurement. {@code cpuMicros} is what the contender, not the load generator, spent on one operation. */
public record Sample(double perSecond, double bytesPerSecond, double p99Micros, double cpuMicros) {

    public static Sample of(long operations, long bytes, Duration elapsed, double p99Micros, Duration cpu) {
        double seconds = elapsed.toNanos() / 1e9;
        return new Sample(operations / seconds, bytes / seconds, p99Micros, cpu.toNanos() / 1e3 / operations);
    }

    static Sample median(List<Sample> samples) {
        return new Sample(
                median(samples, Sample::perSecond),
                median(samples, Sample::bytesPerSecond),
                median(samples, Sample::p99Micros),
                median(samples, Sample::cpuMicros));
    }

    public static <T> double median(List<T> samples, ToDoubleFunction<T> figure) {
        double[] sorted = samples.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
