package omnigraph.graph.embed;

/** What a text is. Some models embed the two differently, and neither waits for the other's calls. */
public enum Purpose {
    QUERY,
    DOCUMENT
}
