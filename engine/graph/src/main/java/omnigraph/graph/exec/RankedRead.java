package omnigraph.graph.exec;

import java.util.List;
import omnigraph.compiler.ir.Query;
import omnigraph.compiler.ir.Ranking;
import omnigraph.compiler.ir.Relation;
import omnigraph.graph.result.ResultRanking;
import org.jspecify.annotations.Nullable;

/** What a read with a ranking tells about it, in its result and in {@code explain}. */
record RankedRead(Query.Read query, Relation.Rank rank) {
    /** Null if the read has no ranking. */
    static @Nullable RankedRead of(Query.Read query) {
        Relation.Rank rank = rankIn(query.rows());
        return rank == null ? null : new RankedRead(query, rank);
    }

    ResultRanking exhaustive() {
        String by = switch (rank.ranking()) {
            case Ranking.Nearest _ -> "nearest";
            case Ranking.Bm25 _ -> "bm25";
            case Ranking.Fusion _ -> "rrf";
        };
        List<String> scoreColumns = query.outputs().stream()
                .filter(output -> output instanceof Query.Output.Value(var _, var value) && value.equals(rank.score()))
                .map(Query.Output::name)
                .toList();
        return new ResultRanking(by, rank.ranking().highestFirst(), true, scoreColumns);
    }

    List<Ranking.Nearest> vectorSearches() {
        List<Ranking> arms = rank.ranking() instanceof Ranking.Fusion fusion
                ? List.of(fusion.first(), fusion.second())
                : List.of(rank.ranking());
        return arms.stream()
                .filter(Ranking.Nearest.class::isInstance)
                .map(Ranking.Nearest.class::cast)
                .toList();
    }

    private static Relation.@Nullable Rank rankIn(Relation relation) {
        return switch (relation) {
            case Relation.Rank rank -> rank;
            case Relation.Limit limit -> rankIn(limit.input());
            case Relation.Sort sort -> rankIn(sort.input());
            case Relation.Aggregate aggregate -> rankIn(aggregate.input());
            case Relation.Filter filter -> rankIn(filter.input());
            case Relation.Apply apply -> rankIn(apply.input());
            case Relation.Pattern _, Relation.Edges _ -> null;
        };
    }
}
