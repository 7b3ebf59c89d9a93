package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.WouldBlockException;
import omnigraph.graph.exec.QueryControl;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.Test;

class GraphTest extends GraphFixture {
    private static final String SCHEMA = "node Item { name: String @key  slot: I64? @unique }";
    private static final String NAMES = "match { $i: Item } return { $i.name }";
    private static final String COUNT = "match { $i: Item } return { count($i) }";

    @Test
    void createNeverOverwrites() {
        create(SCHEMA);
        mutate("insert Item { name: \"a\" }");

        refused(ErrorCode.ALREADY_EXISTS, "already", () -> Graph.create(root, "node Other {}", TINY_OVERLAYS));
        assertThat(rows(NAMES)).containsExactly("a");
    }

    @Test
    void neitherOpeningNothingNorABadSchemaLeavesAFolder() {
        var missing = root.resolve("missing.omni");

        assertThatThrownBy(() -> Graph.open(missing, TINY_OVERLAYS)).hasMessageContaining("no graph");
        assertThatThrownBy(() -> Graph.create(missing, "node {", TINY_OVERLAYS)).hasMessageContaining("line 1");
        assertThat(missing).doesNotExist();
    }

    @Test
    void aCommitNamesItsParentAndActor() {
        create(SCHEMA);
        Commit first = graph.snapshot().commit();

        Commit second = graph.mutate(
                        WriteOptions.of("main", "bot"), QueryRequest.of("query m() { insert Item { name: \"a\" } }"))
                .commit();

        assertThat(second.parent()).isEqualTo(first.id());
        assertThat(second.actor()).isEqualTo("bot");
        assertThat(second.generation()).isEqualTo(2);
        reopen(TINY_OVERLAYS);
        assertThat(graph.snapshot().commit()).isEqualTo(second);
    }

    @Test
    void touchingNothingMakesNoCommit() {
        create(SCHEMA);

        assertThat(mutate("delete Item where name = \"nobody\"")).isEqualTo(new MutationResult("m", 0, 0, null));
    }

    @Test
    void unknownBranchesAndCommitsAreNotFound() {
        create(SCHEMA);

        refused(ErrorCode.NOT_FOUND, "'draft'", () -> graph.snapshot(ReadTarget.branch("draft"), Blocking.ALLOWED));
        refused(ErrorCode.NOT_FOUND, "\"x\"", () -> graph.snapshot(ReadTarget.commit("x"), Blocking.ALLOWED));
    }

    @Test
    void readsAndMutationsEachHaveTheirOwnDoor() {
        create(SCHEMA);

        refused(ErrorCode.INVALID_INPUT, "only reads", () -> mutate(NAMES));
        refused(ErrorCode.INVALID_INPUT, "is a mutation", () -> rows("delete Item where name = \"a\""));
    }

    @Test
    void aSnapshotOutlivesLaterWritesAndFolds() {
        create(SCHEMA);
        mutate("insert Item { name: \"a\" }");
        Snapshot before = graph.snapshot();

        mutate("delete Item where name = \"a\"  insert Item { name: \"b\" }");
        Commit head = graph.snapshot().commit();
        graph.fold();

        assertThat(rows(before, NAMES)).containsExactly("a");
        assertThat(rows(NAMES)).containsExactly("b");
        assertThat(graph.snapshot().commit()).isEqualTo(head);
    }

    @Test
    void anEventLoopIsTurnedAwayUntilAWorkerHasDoneTheSlowPart() {
        create(SCHEMA);
        mutate("insert Item { name: \"a\" }");
        graph.fold();
        Graph other = open(GraphOptions.defaults());
        QueryRequest read = QueryRequest.of("query q() { match { $i: Item { name: \"a\" } } return { $i.name } }");

        Snapshot cold = other.snapshot(ReadTarget.MAIN, Blocking.FORBIDDEN);
        assertThatThrownBy(() ->
                        cold.query(read, QueryControl.of(Blocking.FORBIDDEN)).toList())
                .isInstanceOf(WouldBlockException.class);
        assertThat(cold.query(read).toList()).hasSize(1);
        assertThat(cold.query(read, QueryControl.of(Blocking.FORBIDDEN)).toList())
                .hasSize(1);

        mutate("insert Item { name: \"b\" }");
        assertThatThrownBy(() -> other.snapshot(ReadTarget.MAIN, Blocking.FORBIDDEN))
                .isInstanceOf(WouldBlockException.class);
        assertThat(rows(other.snapshot(), NAMES)).containsExactly("a", "b");
    }

    @Test
    void rivalHandlesNeverBothClaimAUniqueValue() {
        create(SCHEMA, TINY_OVERLAYS);
        List<Graph> rivals = List.of(graph, open(TINY_OVERLAYS), open(TINY_OVERLAYS));
        String claim = "query m($name: String, $slot: I64) { insert Item { name: $name, slot: $slot } }";

        List<CompletableFuture<Boolean>> claims = new ArrayList<>();
        for (int slot = 0; slot < 200; slot++) {
            for (int rival = 0; rival < rivals.size(); rival++) {
                var request = QueryRequest.of(claim, Map.of("name", rival + "/" + slot, "slot", slot));
                claims.add(rivals.get(rival)
                        .submit(WriteOptions.DEFAULT, request)
                        .outcome()
                        .handle((won, _) -> won != null));
            }
            if (slot % 10 == 0) {
                claims.getLast().join();
            }
        }

        assertThat(claims.stream().filter(CompletableFuture::join).count()).isEqualTo(200);
        for (Graph rival : rivals) {
            assertThat(rows(rival.snapshot(), "match { $i: Item } return { count($i), count(distinct $i.slot) as n }"))
                    .containsExactly("200 200");
        }
    }

    @Test
    void thousandsOfSmallCommitsLeaveFewFilesAndAShortReplay() throws IOException {
        GraphOptions options = GraphOptions.defaults().withUpkeep(32 << 10, 32 << 10);
        create(SCHEMA, options);
        String insert = "query m($name: String) { insert Item { name: $name } }";

        for (int round = 0; round < 40; round++) {
            int first = round * 100;
            IntStream.range(first, first + 100)
                    .mapToObj(i -> graph.submit(WriteOptions.DEFAULT, QueryRequest.of(insert, Map.of("name", "i" + i)))
                            .outcome())
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        reopen(options);

        assertThat(rows(COUNT)).containsExactly("4000");
        var table = graph.snapshot().head().state(graph.snapshot().catalog().node("Item"));
        assertThat(table.base().fragments()).hasSizeBetween(1, 6);
        assertThat(table.overlayBytes()).isLessThan(9 * options.overlayBytes());
        try (var checkpoints = Files.list(root.resolve("checkpoints/roots"))) {
            assertThat(checkpoints).isNotEmpty();
        }
    }

    @Test
    void aMutationThatHoldsTooMuchIsRefusedWhole() {
        create(SCHEMA, GraphOptions.defaults().withWriteMaxBytes(1000));

        refused(ErrorCode.LIMIT_EXCEEDED, "write_max_bytes", () -> mutate("insert Item { name: \"a\" } ".repeat(9)));
    }

    @Test
    void statementsThatChangeManyRowsHoldNoneOfThem() {
        create(SCHEMA, GraphOptions.defaults().withWriteMaxBytes(200_000));
        load(
                LoadMode.APPEND,
                IntStream.range(0, 300)
                        .mapToObj("{'type':'Item','data':{'name':'i%d'}}"::formatted)
                        .collect(Collectors.joining()));

        var result = graph.mutate(
                WriteOptions.DEFAULT,
                QueryRequest.of("query m($none: I64?) { "
                        + "update Item set { slot: $none } where name != \"\" ".repeat(5) + "}"));

        assertThat(result.affectedNodes()).isEqualTo(1500);
        assertThat(rows(COUNT)).containsExactly("300");
    }

    @Test
    void aMutationHasOneDeadlineForAllItsStatements() {
        create(SCHEMA, GraphOptions.defaults().withMutationTimeout(Duration.ofMillis(1)));

        refused(ErrorCode.TIMED_OUT, "1 ms", () -> mutate("delete Item where slot > 1 ".repeat(5000)));
    }

    @Test
    void aLogThatEndsBeforeItsCheckpointIsDamaged() throws IOException {
        create(SCHEMA);
        Path segment = root.resolve("__manifest/00000000000000000001.log");
        byte[] earlier = Files.readAllBytes(segment);
        mutate("insert Item { name: \"a\" }");
        graph.fold();
        closeHandles();
        Files.write(segment, earlier);

        assertThatThrownBy(() -> open(TINY_OVERLAYS)).hasMessageContaining("ends before its checkpoint");
    }

    @Test
    void aClosedGraphRefusesWrites() {
        create(SCHEMA);
        mutate("insert Item { name: \"a\" }");
        closeHandles();

        assertThatThrownBy(() -> mutate("insert Item { name: \"a\" }")).hasMessageContaining("closed");
    }
}
