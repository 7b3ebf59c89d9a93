package omnigraph.graph.state;

import java.util.List;
import omnigraph.graph.table.Change;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;

/** The tables of one commit in full, so that reading it or a later one need not replay what came before. */
public record Anchor(Commit commit, Event.Schema schema, List<Anchor.Stored> tables) {

    public record Stored(int table, @Nullable TableVersion version, List<Change> overlay, Progress progress) {}

    /**
     * How far a table has come along its first parents, which no fold alters.
     *
     * @param rewrittenAt the generation of its last large write, or 0
     * @param changes how many row changes it has had since
     */
    public record Progress(long rewrittenAt, long changes) {
        static final Progress NONE = new Progress(0, 0);
    }
}
