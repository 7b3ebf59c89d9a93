package omnigraph.graph.write;

import java.util.List;

/** A mutation with every value fixed, so that running it again gives the same ids and the same {@code now()}. */
public final class BoundMutation {
    final String name;
    final List<Statement> statements;

    BoundMutation(String name, List<Statement> statements) {
        this.name = name;
        this.statements = statements;
    }
}
