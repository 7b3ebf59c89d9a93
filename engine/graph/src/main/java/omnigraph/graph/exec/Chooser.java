package omnigraph.graph.exec;

import omnigraph.compiler.ir.Ranking;
import omnigraph.graph.search.Arm;
import omnigraph.graph.search.Hits;
import omnigraph.graph.search.Scores;
import omnigraph.graph.table.TableReader;
import omnigraph.planner.Choice;

/** Makes a {@link Choice}, for one run. */
final class Chooser {
    private final Execution execution;
    private final Choice choice;
    private final TableReader reader;
    private final MatchingNodes matches;

    private Chooser(Execution execution, Choice choice, Recipe<MatchingNodes> matches) {
        this.execution = execution;
        this.choice = choice;
        this.reader = execution.reader(choice.variable().types().getFirst());
        this.matches = matches.create(execution);
    }

    static Recipe<Chooser> compile(Choice choice) {
        Recipe<MatchingNodes> matches = MatchingNodes.compile(choice);
        return execution -> new Chooser(execution, choice, matches);
    }

    /** In no order. */
    Scores choose() {
        return switch (choice.ranking()) {
            case Ranking.Single single ->
                choice.nodes() == Choice.ALL ? kept(single).all() : best(single, choice.nodes());
            case Ranking.Fusion(var first, var second, var k) ->
                new Fusion(execution.count(k, 1, "rrf"), execution).fuse(kept(first), kept(second), choice.nodes());
        };
    }

    private Standings kept(Ranking.Single ranking) {
        long window = ranking instanceof Ranking.Nearest nearest ? nearest.window() : Choice.ALL;
        Standings standings = new Standings(best(ranking, window), ranking.highestFirst(), reader, execution);
        return standings.size() > window ? standings.cutTo((int) window) : standings;
    }

    private Scores best(Ranking.Single ranking, long nodes) {
        Arm arm = Arms.open(ranking, execution);
        if (reader.table().liveRows() == 0) {
            return Scores.none();
        }
        Hits hits =
                new Hits(nodes < reader.table().liveRows() ? (int) nodes : Hits.ALL, ranking.highestFirst(), execution);
        arm.search(matches, hits);
        if (hits.isApproximate()) {
            execution.markApproximate();
        }
        return hits.finish();
    }
}
