package omnigraph.dataplane.monitor;

/** Hears of each request, on its event loop, so it must not wait. */
interface Observer extends AutoCloseable {
    default void begun(Trail request) {}

    void ended(Trail request);

    @Override
    default void close() {}
}
