package omnigraph.graph.changes;

import java.io.IOException;
import java.io.OutputStream;
import omnigraph.graph.export.Export;
import omnigraph.graph.state.Commit;

/** The records of one commit, and the cursor of the feed that follows it. It must be closed. */
public record Baseline(Commit commit, String cursor, Export records) implements AutoCloseable {
    /** Writes the records. Keep the cursor only once they are safe. */
    public void writeTo(OutputStream out) throws IOException {
        records.writeTo(out);
    }

    @Override
    public void close() {
        records.close();
    }
}
