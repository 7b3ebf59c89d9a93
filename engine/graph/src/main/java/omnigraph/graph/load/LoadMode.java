package omnigraph.graph.load;

/** What a load does about the entities that are already there. */
public enum LoadMode {
    /** Fails if one has the id of a record. */
    APPEND,
    /** Replaces those that have the id of a record. */
    MERGE,
    /** Sets, on those that have the id of a record, only the properties that it gives. */
    UPSERT,
    /** Removes all those of each type that occurs in the input. */
    OVERWRITE
}
