package omnigraph.graph.load;

/**
 * What a load's records may leave out, though it is required.
 *
 * @param stored whatever their entities have already, as in an upsert
 * @param embedded a vector whose {@code @embed} source they give
 */
record Omissions(boolean stored, boolean embedded) {}
