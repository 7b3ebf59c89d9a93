package omnigraph.graph.blob;

/** What must be true of a cell for a write to replace it. */
public interface BlobCondition {
    BlobCondition ALWAYS = _ -> true;

    boolean holdsFor(BlobCell current);
}
