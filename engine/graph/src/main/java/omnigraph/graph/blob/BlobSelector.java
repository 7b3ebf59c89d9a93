package omnigraph.graph.blob;

/** Names one cell. {@code kind} is "node" or "edge". */
public record BlobSelector(String kind, String type, String id, String property) {

    public static BlobSelector node(String type, String id, String property) {
        return new BlobSelector("node", type, id, property);
    }
}
