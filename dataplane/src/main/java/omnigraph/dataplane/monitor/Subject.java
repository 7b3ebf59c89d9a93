package omnigraph.dataplane.monitor;

import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import omnigraph.async.Engine;
import omnigraph.graph.Graph;
import omnigraph.storage.cloud.Traffic;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a server that are measured. No supplier blocks.
 *
 * @param store null unless the graphs are on an object store
 * @param graphs those that are open, by id
 */
public record Subject(
        Engine engine,
        @Nullable Traffic store,
        Supplier<Map<String, Graph>> graphs,
        IntSupplier blockedGraphs,
        BooleanSupplier ready,
        IntSupplier connections) {}
