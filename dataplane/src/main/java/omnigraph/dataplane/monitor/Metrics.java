package omnigraph.dataplane.monitor;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import omnigraph.admission.FairPool;
import omnigraph.admission.Lane;
import omnigraph.async.Engine;
import omnigraph.dataplane.Release;
import omnigraph.storage.cache.DiskCache;
import omnigraph.storage.cloud.Traffic;
import org.jspecify.annotations.Nullable;

/** The meters of one server. No label takes its value from a request, so no client can make them many. */
final class Metrics implements Observer {
    private static final Duration[] BUCKETS = LongStream.of(
                    100,
                    250,
                    1_000,
                    2_500,
                    10_000,
                    25_000,
                    100_000,
                    250_000,
                    1_000_000,
                    2_500_000,
                    10_000_000,
                    60_000_000)
            .mapToObj(micros -> Duration.ofNanos(micros * 1_000))
            .toArray(Duration[]::new);

    private record Series(boolean isOfAGraph, String route, String method, int status) {}

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics collections = new JvmGcMetrics();
    private final Map<Series, Timer> requests = new ConcurrentHashMap<>();
    private final GraphMeters graphs;
    private final Traffic.@Nullable Subscription store;

    Metrics(Subject subject) {
        List.of(
                        collections,
                        new JvmMemoryMetrics(),
                        new JvmThreadMetrics(),
                        new ProcessorMetrics(),
                        new FileDescriptorMetrics(),
                        new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
        gauge("omnigraph.release", Tags.of("version", Release.version()), () -> 1);
        gauge("omnigraph.ready", Tags.empty(), () -> subject.ready().getAsBoolean() ? 1 : 0);
        gauge("omnigraph.blocked.graphs", Tags.empty(), subject.blockedGraphs()::getAsInt);
        gauge("omnigraph.http.connections", Tags.empty(), subject.connections()::getAsInt);
        measure(subject.engine());
        graphs = new GraphMeters(registry, subject.graphs());
        if (subject.store() != null) {
            measureDiskCache();
        }
        store = subject.store() == null ? null : subject.store().listen(this::record);
    }

    synchronized String scrape() {
        graphs.refresh();
        return registry.scrape();
    }

    @Override
    public void ended(Trail trail) {
        // Only a route vouches for a method: a client may invent any.
        var series = trail.route == null
                ? new Series(false, "none", "none", trail.status)
                : new Series(
                        trail.isBelowAGraph(),
                        trail.route,
                        trail.request.method().name(),
                        trail.status);
        Timer timer = requests.get(series);
        (timer == null ? requests.computeIfAbsent(series, this::timerOf) : timer)
                .record(trail.nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void close() {
        if (store != null) {
            store.close();
        }
        collections.close();
        registry.close();
    }

    private Timer timerOf(Series series) {
        return timer(
                "omnigraph.http.requests",
                Tags.of("route", Trail.wholeRoute(series.isOfAGraph, series.route), "method", series.method)
                        .and("status", Integer.toString(series.status)));
    }

    private void record(Traffic.Request request) {
        Tags operation = Tags.of("operation", label(request.operation()));
        timer(
                        "omnigraph.store.requests",
                        operation.and("outcome", request.failure() == null ? "ok" : label(request.failure())))
                .record(request.nanos(), TimeUnit.NANOSECONDS);
        registry.counter("omnigraph.store.bytes", operation).increment((double) request.bytes());
    }

    private void measure(Engine engine) {
        engine.admission().lanesByName().forEach((name, lane) -> {
            Tags tags = Tags.of("lane", name);
            gauge("omnigraph.admission.in.flight", tags, lane::inFlight);
            gauge("omnigraph.admission.bytes", tags, lane::bytesHeld);
            FunctionCounter.builder("omnigraph.admission.refusals", lane, Lane::refusals)
                    .tags(tags)
                    .register(registry);
        });
        for (FairPool pool : List.of(engine.reads(), engine.writes(), engine.embeddingLoads(), engine.io())) {
            Tags tags = Tags.of("pool", pool.name());
            gauge("omnigraph.pool.threads", tags, pool::size);
            gauge("omnigraph.pool.busy.threads", tags, pool::busyThreads);
            gauge("omnigraph.pool.tasks", tags, pool::unfinishedTasks);
        }
    }

    private void measureDiskCache() {
        gauge("omnigraph.disk.cache.bytes", Tags.empty(), () -> diskCache().bytes());
        gauge(
                "omnigraph.disk.cache.capacity.bytes",
                Tags.empty(),
                () -> diskCache().capacity());
        registry.more()
                .counter(
                        "omnigraph.disk.cache.hits",
                        Tags.empty(),
                        this,
                        _ -> diskCache().hits());
        registry.more()
                .counter(
                        "omnigraph.disk.cache.misses",
                        Tags.empty(),
                        this,
                        _ -> diskCache().misses());
        registry.more()
                .counter(
                        "omnigraph.disk.cache.evictions",
                        Tags.empty(),
                        this,
                        _ -> diskCache().evictions());
    }

    /** It is opened with the first graph. */
    private static DiskCache.Usage diskCache() {
        return Objects.requireNonNullElse(DiskCache.usageOfProcess(), new DiskCache.Usage(0, 0, 0, 0, 0));
    }

    private Timer timer(String name, Tags tags) {
        return Timer.builder(name).tags(tags).serviceLevelObjectives(BUCKETS).register(registry);
    }

    private void gauge(String name, Tags tags, Supplier<Number> value) {
        Gauge.builder(name, value).tags(tags).register(registry);
    }

    private static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
