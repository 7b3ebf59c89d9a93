package omnigraph.graph.exec;

import java.util.Objects;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.ir.Ranking;
import omnigraph.graph.search.Arm;
import omnigraph.graph.vector.NearestArm;
import omnigraph.graph.vector.Vectors;

/** Opens the search that a {@code nearest} or a {@code bm25} names. */
final class Arms {
    private Arms() {}

    static Arm open(Ranking.Single ranking, Execution execution) {
        return switch (ranking) {
            case Ranking.Nearest nearest ->
                new NearestArm(
                        vectors(nearest, execution),
                        (float[]) Objects.requireNonNull(execution.constant(nearest.query())),
                        execution.requiresExactSearch());
            case Ranking.Bm25(var field, var query) -> TextFilter.search(execution, field, query, 0);
        };
    }

    static Vectors vectors(Ranking.Nearest nearest, Execution execution) {
        EntityType type = nearest.variable().types().getFirst();
        return new Vectors(
                execution.reader(type),
                Objects.requireNonNull(type.column(nearest.field().name())),
                execution);
    }
}
