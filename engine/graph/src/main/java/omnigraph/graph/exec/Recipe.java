package omnigraph.graph.exec;

/** The compiled, shareable form of something that each run needs its own copy of. */
@FunctionalInterface
interface Recipe<T> {
    T create(Execution execution);
}
