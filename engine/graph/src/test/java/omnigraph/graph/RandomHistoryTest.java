package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.load.LoadMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random writes through two handles, amid folds, checkpoints and restarts, against two plain maps. */
class RandomHistoryTest extends GraphFixture {
    private static final int NODES = 40;

    private final Map<String, Integer> nodes = new TreeMap<>();
    private final Map<String, List<String>> edges = new TreeMap<>();
    private final Map<String, List<List<String>>> answersAtCommit = new LinkedHashMap<>();
    private Random random;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void agreesWithAModelAtEveryCommit(long seed) {
        random = new Random(seed);
        GraphOptions options = GraphOptions.defaults()
                .withUpkeep(1000L << (seed % 3 * 2), 3000)
                .withCacheBytes(seed % 2 == 0 ? 1 : 1 << 20);
        create("node N { k: String @key  v: I32 @index }  edge E: N -> N", options);
        Graph other = open(options);

        for (int step = 0; step < 100; step++) {
            write(random.nextBoolean() ? graph : other);
            Snapshot snapshot = (random.nextBoolean() ? graph : other).snapshot();
            assertThat(answers(snapshot)).as("step %d", step).isEqualTo(expected());
            answersAtCommit.put(snapshot.commit().id(), expected());
            if (random.nextInt(25) == 0) {
                reopen(options);
                other = open(options);
            }
        }

        reopen(options.withCacheBytes(1 << 20));
        answersAtCommit.forEach(
                (commit, answers) -> assertThat(answers(graph.snapshot(ReadTarget.commit(commit), Blocking.ALLOWED)))
                        .isEqualTo(answers));
    }

    private void write(Graph handle) {
        switch (random.nextInt(12)) {
            case 0 -> handle.fold();
            case 1, 2, 3 -> load(handle, LoadMode.MERGE, nodeRecords() + edgeRecords());
            case 4 -> {
                if (!nodes.isEmpty()) {
                    edges.clear();
                    load(handle, LoadMode.OVERWRITE, edgeRecords());
                }
            }
            default ->
                mutate(
                        handle,
                        String.join(
                                " ",
                                Stream.generate(this::statement)
                                        .limit(1 + random.nextInt(4))
                                        .toList()));
        }
    }

    private String statement() {
        String key = "n" + random.nextInt(NODES);
        int value = random.nextInt(8);
        int bound = random.nextInt(8);
        return switch (random.nextInt(7)) {
            case 0 -> {
                nodes.replaceAll((_, old) -> old >= bound ? value : old);
                yield "update N set { v: %d } where v >= %d".formatted(value, bound);
            }
            case 1 -> {
                nodes.values().removeIf(old -> old == value);
                edges.values().removeIf(ends -> !nodes.keySet().containsAll(ends));
                yield "delete N where v = " + value;
            }
            case 2 -> {
                edges.values().removeIf(ends -> ends.getLast().equals(key));
                yield "delete E where to = \"%s\"".formatted(key);
            }
            default -> {
                nodes.put(key, value);
                yield "insert N { k: \"%s\", v: %d }".formatted(key, value);
            }
        };
    }

    private String nodeRecords() {
        StringBuilder records = new StringBuilder();
        for (String key : someOf("n", NODES)) {
            nodes.put(key, random.nextInt(8));
            records.append("{'type':'N','data':{'k':'%s','v':%d}}\n".formatted(key, nodes.get(key)));
        }
        return records.toString();
    }

    private String edgeRecords() {
        List<String> keys = new ArrayList<>(nodes.keySet());
        StringBuilder records = new StringBuilder();
        for (String id : someOf("e", 3 * NODES)) {
            String from = keys.get(random.nextInt(keys.size()));
            String to = keys.get(random.nextInt(keys.size()));
            edges.put(id, List.of(from, to));
            records.append("{'edge':'E','id':'%s','from':'%s','to':'%s'}\n".formatted(id, from, to));
        }
        return records.toString();
    }

    private Set<String> someOf(String prefix, int range) {
        TreeSet<String> ids = new TreeSet<>();
        random.ints(1 + random.nextInt(1 << random.nextInt(7)), 0, range).forEach(n -> ids.add(prefix + n));
        return ids;
    }

    private static List<List<String>> answers(Snapshot snapshot) {
        return List.of(
                rows(snapshot, "match { $n: N } return { $n.k, $n.v }"),
                rows(snapshot, "match { $a $e:e $b } return { $e.@id, $a.k, $b.k, $b.v }"),
                rows(snapshot, "match { $b: N { v: 3 }  $a $e:e $b } return { $e.@id, $a.v }"));
    }

    private List<List<String>> expected() {
        List<String> allNodes = new ArrayList<>();
        List<String> allEdges = new ArrayList<>();
        List<String> intoThrees = new ArrayList<>();
        nodes.forEach((key, value) -> allNodes.add(key + " " + value));
        edges.forEach((id, ends) -> {
            allEdges.add(id + " " + String.join(" ", ends) + " " + nodes.get(ends.getLast()));
            if (nodes.get(ends.getLast()) == 3) {
                intoThrees.add(id + " " + nodes.get(ends.getFirst()));
            }
        });
        return Stream.of(allNodes, allEdges, intoThrees)
                .map(lines -> lines.stream().sorted().toList())
                .toList();
    }
}
