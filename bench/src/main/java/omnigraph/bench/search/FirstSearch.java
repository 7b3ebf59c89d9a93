package omnigraph.bench.search;

import java.lang.management.ManagementFactory;

/** What it costs us to open stored indexes. */
final class FirstSearch {
    private FirstSearch() {}

    static String describe(Runnable search) {
        long heapBefore = heapBytes();
        long start = System.nanoTime();
        search.run();
        double seconds = (System.nanoTime() - start) / 1e9;
        return "Our first search takes %.1f s, and leaves %,d MB in the heap."
                .formatted(seconds, (heapBytes() - heapBefore) / 1_000_000);
    }

    private static long heapBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
