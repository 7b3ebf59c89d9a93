package omnigraph.dataplane.monitor;

import com.google.common.collect.Maps;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import omnigraph.graph.Activity;
import omnigraph.graph.Graph;

/** The meters of each graph, which come and go with it. */
final class GraphMeters {
    private final MeterRegistry registry;
    private final Supplier<Map<String, Graph>> graphs;
    private final Map<String, Row> rows = new HashMap<>();

    GraphMeters(MeterRegistry registry, Supplier<Map<String, Graph>> graphs) {
        this.registry = registry;
        this.graphs = graphs;
    }

    /** Before each scrape, on its thread. */
    void refresh() {
        Map<String, Graph> open = graphs.get();
        Map<String, Row> gone = Maps.filterKeys(rows, id -> !open.containsKey(id));
        gone.values().forEach(row -> row.meters.forEach(registry::remove));
        gone.clear();
        open.forEach((id, graph) -> {
            Activity now = graph.hosting().activity();
            rows.computeIfAbsent(id, _ -> new Row(id, now)).latest = now;
        });
    }

    private final class Row {
        private final String id;
        private final List<Meter> meters;
        private Activity latest;

        Row(String id, Activity first) {
            this.id = id;
            latest = first;
            meters = List.of(
                    counter("omnigraph.commits", Activity::commits),
                    counter("omnigraph.log.entries", Activity::entries),
                    gauge("omnigraph.log.position", Activity::position),
                    gauge("omnigraph.memory.cache.bytes", Activity::cacheBytes),
                    gauge("omnigraph.memory.cache.capacity.bytes", Activity::cacheBudgetBytes),
                    counter("omnigraph.memory.cache.misses", Activity::cacheMisses));
        }

        private Meter counter(String name, ToDoubleFunction<Activity> value) {
            return FunctionCounter.builder(name, this, row -> value.applyAsDouble(row.latest))
                    .tag("graph", id)
                    .register(registry);
        }

        private Meter gauge(String name, ToDoubleFunction<Activity> value) {
            return Gauge.builder(name, this, row -> value.applyAsDouble(row.latest))
                    .tag("graph", id)
                    .register(registry);
        }
    }
}
