package omnigraph.graph.write;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A mutation with every value fixed, so that running it again gives the same ids and the same {@code now()}. */
public final class BoundMutation {
    final String name;
    final List<Statement> statements;
    /** Null if its commit is to move the branch. */
    final @Nullable OffBranch offBranch;

    BoundMutation(String name, List<Statement> statements, @Nullable OffBranch offBranch) {
        this.offBranch = offBranch;
        this.name = name;
        this.statements = statements;
    }
}
