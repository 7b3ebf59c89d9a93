package omnigraph.graph;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.error.MergeConflicts;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.merge.MergeOptions.Granularity;
import omnigraph.graph.merge.MergeOptions.Side;
import omnigraph.graph.merge.MergeResult;
import omnigraph.graph.state.Commit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random merges, with rivals on the target, give what a naive merge of whole graphs gives, or the same kinds of conflict. */
@Timeout(300)
class MergeModelTest extends MergeRaceFixture {
    private static final String RULED = """
            node N { k: String @key  u: I32? @unique  v: I32? }
            edge E: N -> N @card(1..2) { w: I32?  @key(@src, @dst) }
            """;
    private static final int NODES = 14;
    private static final int ROUNDS = Integer.getInteger("merge.rounds", 24);

    private Random random;

    /** A node is at its key and an edge at its two ends, each with its two or one values. */
    private record Model(Map<List<String>, List<Object>> entities) {
        Set<String> brokenRules() {
            Set<String> broken = new TreeSet<>();
            Set<Object> uniques = new HashSet<>();
            Map<String, Long> degrees = entities.keySet().stream()
                    .filter(id -> id.size() == 2)
                    .collect(groupingBy(List::getFirst, counting()));
            entities.forEach((id, values) -> {
                long degree = degrees.getOrDefault(id.getFirst(), 0L);
                if (degree == 0 || degree > 2) {
                    broken.add("cardinality_violation");
                }
                if (id.size() == 1 && values.getFirst() != null && !uniques.add(values.getFirst())) {
                    broken.add("unique_violation");
                }
                if (!id.stream().allMatch(end -> entities.containsKey(List.of(end)))) {
                    broken.add("orphan_edge");
                }
            });
            return broken;
        }
    }

    /** {@code result} is null if there are conflicts. */
    private record Expected(Model result, Set<String> conflicts) {}

    /** With the least room, every change is a Lance version; with the most, none is. */
    @ParameterizedTest
    @ValueSource(ints = {256, 4096, 1 << 20})
    void aMergeIsTheNaiveOneRunningLast(int overlayBytes) {
        GraphOptions options = GraphOptions.defaults().withUpkeep(overlayBytes, 1 << 20);
        random = new Random(overlayBytes + Long.getLong("merge.seed", 0));
        create(RULED, GraphOptions.defaults().withUpkeep(2048, 1 << 20));
        write(
                "main",
                IntStream.range(0, NODES)
                        .mapToObj(n -> "insert N { k: 'n%d' } insert E { from: 'n%1$d', to: 'n%1$d' }".formatted(n))
                        .collect(joining(" ")));
        fork("main", "work");
        Set<String> seen = new HashSet<>();
        for (int round = 0; round < ROUNDS; round++) {
            boolean syncs = random.nextInt(3) == 0;
            Set<String> conflicts =
                    playRound(options, syncs ? "main" : "work", syncs ? "work" : "main", "round " + round);
            seen.add(conflicts.isEmpty() ? "merged" : "refused");
            if (!conflicts.isEmpty()) {
                graph.branches().delete(on("work")).await();
                fork("main", "work");
            }
        }
        assertThat(seen).contains("merged", "refused");
    }

    private Set<String> playRound(GraphOptions options, String source, String target, String story) {
        Set<Commit> crossed = random.nextInt(4) == 0 ? crissCross() : Set.of();
        change(source);
        change(target);
        Commit reported = graph.branches().mergeBase(source, target).base();
        assertThat(crossed.isEmpty() || crossed.contains(reported)).as(story).isTrue();
        List<Model> bases = Stream.concat(Stream.of(reported), crossed.stream())
                .map(this::read)
                .toList();
        Model theirs = read(head(source).commit());
        MergeOptions how = MergeOptions.DEFAULT
                .withGranularity(random.nextBoolean() ? Granularity.ENTITY : Granularity.PROPERTY)
                .withPrefer(random.nextInt(3) == 0 ? null : anySide());
        List<Commit> targets = new CopyOnWriteArrayList<>(List.of(head(target).commit()));
        Runnable rival = () -> {
            synchronized (targets) {
                change(target);
                targets.add(head(target).commit());
            }
        };
        whenPrepared.add(rival);
        whenPublishing.add(rival);
        try (Graph merger = merger(options)) {
            MergeResult merged = merger.branches().merge(on(target), source, how);
            if (merged.commit() != null) {
                Model ours = read(graph.commits().get(merged.commit().parent()));
                var actual = new Expected(read(merged.commit()), Set.of());
                assertThat(actual).as(story).isEqualTo(naive(bases, theirs, ours, how));
                assertThat(read(merger.snapshot(
                                ReadTarget.commit(merged.commit().id()))))
                        .as(story)
                        .isEqualTo(actual.result);
                assertThat(merged.outcome() == MergeResult.Outcome.FAST_FORWARD)
                        .as(story)
                        .isEqualTo(bases.stream().allMatch(ours::equals));
            }
            return Set.of();
        } catch (GraphException refusal) {
            assertThat(refusal.detail()).as("%s: %s", story, refusal).isInstanceOf(MergeConflicts.class);
            Set<String> kinds = new TreeSet<>();
            ((MergeConflicts) refusal.detail())
                    .conflicts()
                    .forEach(conflict -> kinds.add(conflict.kind().word()));
            assertThat(targets.stream().map(ours -> naive(bases, theirs, read(ours), how).conflicts))
                    .as("%s: %s", story, refusal)
                    .contains(kinds);
            return kinds;
        } finally {
            whenPrepared.clear();
            whenPublishing.clear();
        }
    }

    /** Has each branch merge the other's head, and gives those heads. None, if either merge made no commit. */
    private Set<Commit> crissCross() {
        change("main");
        change("work");
        List<Commit> heads = List.of(head("main").commit(), head("work").commit());
        fork("main", "before");
        MergeOptions how = MergeOptions.DEFAULT.withPrefer(anySide());
        try {
            boolean crossed = graph.branches().merge(on("main"), "work", how).commit() != null
                    && graph.branches().merge(on("work"), "before", how).commit() != null;
            return crossed ? Set.copyOf(heads) : Set.of();
        } catch (GraphException refusal) {
            assertThat(refusal.code()).isEqualTo(ErrorCode.MERGE_CONFLICT);
            return Set.of();
        } finally {
            graph.branches().delete(on("before")).await();
        }
    }

    private static Expected naive(List<Model> bases, Model source, Model target, MergeOptions how) {
        Map<List<String>, List<Object>> result = new HashMap<>();
        Set<String> conflicts = new TreeSet<>();
        for (List<String> id : Sets.union(source.entities.keySet(), target.entities.keySet())) {
            List<Object> was = bases.getFirst().entities.get(id);
            List<Object> theirs = source.entities.get(id);
            List<Object> ours = target.entities.get(id);
            boolean basesAgree = bases.stream().allMatch(base -> Objects.equals(base.entities.get(id), was));
            boolean bothHaveIt = theirs != null && ours != null;
            Runnable clash = () -> conflicts.add(
                    !bothHaveIt ? "delete_vs_update" : was == null ? "divergent_insert" : "divergent_update");
            List<Object> taken = basesAgree && bothHaveIt && was != null && how.granularity() == Granularity.PROPERTY
                    ? IntStream.range(0, was.size())
                            .mapToObj(i -> pick(was.get(i), theirs.get(i), ours.get(i), how, clash))
                            .toList()
                    : pick(basesAgree ? was : List.of("like no head"), theirs, ours, how, clash);
            result.compute(id, (_, _) -> taken);
        }
        Set<String> found = conflicts.isEmpty() ? new Model(result).brokenRules() : conflicts;
        return new Expected(found.isEmpty() ? new Model(result) : null, found);
    }

    private static <T> T pick(T was, T theirs, T ours, MergeOptions how, Runnable clash) {
        if (Objects.equals(theirs, was) || Objects.equals(theirs, ours)) {
            return ours;
        }
        if (how.prefer() == null && !Objects.equals(ours, was)) {
            clash.run();
        }
        return how.prefer() == Side.SOURCE || Objects.equals(ours, was) ? theirs : ours;
    }

    private Side anySide() {
        return random.nextBoolean() ? Side.SOURCE : Side.TARGET;
    }

    private void change(String branch) {
        for (int writes = random.nextInt(5); writes > 0; writes--) {
            String node = "'n" + random.nextInt(NODES) + "'";
            String other = "'n" + random.nextInt(NODES) + "'";
            int value = random.nextInt(4);
            try {
                switch (random.nextInt(9)) {
                    case 0 -> write(branch, "update N set { u: %d } where k = %s".formatted(value, node));
                    case 1 -> write(branch, "update N set { v: %d } where k = %s".formatted(value, node));
                    case 2 -> write(branch, "update N set { v: %d } where k > %s".formatted(value, node));
                    case 3, 4 ->
                        write(
                                branch,
                                "insert N { k: %s } insert E { from: %1$s, to: %s, w: %d }"
                                        .formatted(node, other, value));
                    case 5 -> write(branch, "delete N where k = " + node);
                    case 6 ->
                        write(
                                branch,
                                "delete E where from = %s and to %s %1$s".formatted(node, value < 2 ? "=" : "!="));
                    case 7 -> graph.maintenance().optimize(on(branch));
                    default -> graph.fold();
                }
            } catch (GraphException refusal) {
                assertThat(refusal.code()).isIn(ErrorCode.CONSTRAINT_VIOLATED, ErrorCode.KEY_CONFLICT);
            }
        }
    }

    private Model read(Commit commit) {
        return read(graph.snapshot(ReadTarget.commit(commit.id())));
    }

    private static Model read(Snapshot snapshot) {
        Map<List<String>, List<Object>> entities = new HashMap<>();
        for (var row : snapshot.query(
                        QueryRequest.of("query q() { match { $n: N } return { $n.k as k, $n.u as u, $n.v as v } }"))
                .toList()) {
            entities.put(List.of((String) row.get("k")), Arrays.asList(row.get("u"), row.get("v")));
        }
        for (var row : snapshot.query(QueryRequest.of(
                        "query q() { match { $a $e:e $b } return { $a.k as a, $b.k as b, $e.w as w } }"))
                .toList()) {
            entities.put(List.of((String) row.get("a"), (String) row.get("b")), Arrays.asList(row.get("w")));
        }
        return new Model(entities);
    }
}
