package omnigraph.bench.history;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import omnigraph.bench.Child;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.ReadTarget;
import omnigraph.graph.branch.BranchInfo;

/** The disk and live heap that a graph takes, measured in a JVM that has held nothing else. */
public final class Footprint {
    private static final String HEAP = "heap ";

    private Footprint() {}

    static String of(Shape shape) throws IOException, InterruptedException {
        Path folder = shape.built();
        try (var child = Child.conversing("footprint", Child.java("", Footprint.class, folder.toString()));
                Stream<Path> files = Files.walk(folder)) {
            long disk = files.mapToLong(file -> file.toFile().length()).sum();
            return "%s: %.0f MB on disk. Heap: %s once open, %s after a read, %s after one on every branch."
                    .formatted(shape, disk / 1e6, child.await(HEAP), child.await(HEAP), child.await(HEAP));
        }
    }

    public static void main(String[] args) {
        try (Graph graph = Graph.open(Path.of(args[0]), GraphOptions.defaults())) {
            var main = graph.snapshot();
            printLiveHeap();
            var _ = main.query(Shape.pointRead(0)).toList();
            printLiveHeap();
            for (BranchInfo branch : graph.branches().list()) {
                var _ = graph.snapshot(ReadTarget.branch(branch.name()))
                        .query(Shape.pointRead(0))
                        .toList();
            }
            printLiveHeap();
        }
    }

    private static void printLiveHeap() {
        var memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        System.out.printf("%s%.0f MB%n", HEAP, memory.getHeapMemoryUsage().getUsed() / 1e6);
    }
}
