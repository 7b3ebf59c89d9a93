package omnigraph.graph.schema;

/** Whether a migration may drop a type or a property that holds data. Older commits keep it either way. */
public enum DataLoss {
    REFUSED,
    ALLOWED
}
