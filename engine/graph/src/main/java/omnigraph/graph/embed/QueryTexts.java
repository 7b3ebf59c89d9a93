package omnigraph.graph.embed;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Expr;
import omnigraph.compiler.ir.Parameters;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Ranking;
import omnigraph.compiler.ir.Relation;
import omnigraph.compiler.type.Scalar;
import omnigraph.graph.exec.Constants;
import org.jspecify.annotations.Nullable;

/** Gives a read one more parameter, a vector, for each text that it passes to {@code nearest}. So no plan sees text there. */
public final class QueryTexts {
    private record Text(Ranking.Nearest ranking, Expr.Parameter vector) {}

    private final List<Expr.Parameter> declared;
    private final List<Text> texts = new ArrayList<>();
    private final Query.Read read;

    public QueryTexts(Query.Read written) {
        declared = written.parameters();
        Relation rows = withVectors(written.rows());
        List<Expr.Parameter> all = new ArrayList<>(declared);
        texts.forEach(text -> all.add(text.vector));
        read = texts.isEmpty()
                ? written
                : new Query.Read(written.name(), all, rows, written.outputs(), written.variables(), written.slots());
    }

    /** The read to plan. */
    public Query.Read read() {
        return read;
    }

    /** The parameters to run it with. Throws the refusal of {@code vectors} if they lack one. */
    public Map<String, ?> bind(Map<String, ?> given, TextVectors vectors) {
        if (texts.isEmpty()) {
            return given;
        }
        @Nullable Object[] values = Parameters.bind(declared, given);
        Map<String, @Nullable Object> all = new HashMap<>(given);
        for (Text text : texts) {
            String value = (String) Constants.evaluate(text.ranking.query(), values, 0);
            all.put(text.vector.name(), value == null ? null : vector(text.ranking.field(), value, vectors));
        }
        vectors.requireAll();
        return all;
    }

    private static float[] vector(Expr.Field field, String text, TextVectors vectors) {
        if (EmbeddedProperty.textOf(text) == null) {
            throw GraphException.invalidInput("the text that `nearest` is to embed is blank");
        }
        EntityType type = field.variable().types().getFirst();
        return vectors.of(type, Objects.requireNonNull(type.column(field.name())), text);
    }

    private Relation withVectors(Relation rows) {
        return switch (rows) {
            case Relation.Limit(var input, long count) -> new Relation.Limit(withVectors(input), count);
            case Relation.Sort(var input, var keys) -> new Relation.Sort(withVectors(input), keys);
            case Relation.Aggregate(var input, var entities, var values, var aggregations) ->
                new Relation.Aggregate(withVectors(input), entities, values, aggregations);
            case Relation.Filter(var input, var predicate) -> new Relation.Filter(withVectors(input), predicate);
            case Relation.Apply(var input, var subquery, var kind) ->
                new Relation.Apply(withVectors(input), subquery, kind);
            case Relation.Rank(var input, var ranking, var score) ->
                new Relation.Rank(input, withVectors(ranking), score);
            case Relation.Pattern _, Relation.Edges _ -> rows;
        };
    }

    private Ranking withVectors(Ranking ranking) {
        return switch (ranking) {
            case Ranking.Fusion(var first, var second, var k) ->
                new Ranking.Fusion(withVector(first), withVector(second), k);
            case Ranking.Single single -> withVector(single);
        };
    }

    private Ranking.Single withVector(Ranking.Single ranking) {
        if (!(ranking instanceof Ranking.Nearest nearest) || nearest.query().type() != Scalar.STRING) {
            return ranking;
        }
        // No declared name has a dot.
        String name = "embedded." + (texts.size() + 1);
        var vector = new Expr.Parameter(
                declared.size() + texts.size(), name, nearest.field().type(), true);
        texts.add(new Text(nearest, vector));
        return new Ranking.Nearest(nearest.field(), vector, nearest.window());
    }
}
