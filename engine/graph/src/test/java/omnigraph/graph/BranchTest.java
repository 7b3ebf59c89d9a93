package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.graph.branch.BranchInfo;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Storage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BranchTest extends GraphFixture {
    private static final String SCHEMA = "node Item { name: String @key  n: I32? }";
    private static final String ITEMS = "match { $i: Item } return { $i.name }";

    private Commit first;

    @BeforeEach
    void oneItem() {
        create(SCHEMA);
        first = insert("main", "a");
    }

    @Test
    void aBranchStartsAtItsSourceAndGoesItsOwnWay() {
        BranchInfo.Origin origin = fork("main", "work");
        assertThat(graph.branches().get("work")).isEqualTo(new BranchInfo("work", first, origin));
        Commit own = insert("work", "b");
        insert("main", "c");
        fork("work", "deeper");
        insert("deeper", "d");

        for (int round = 0; round < 3; round++) {
            assertThat(items("main")).containsExactly("a", "c");
            assertThat(items("work")).containsExactly("a", "b");
            assertThat(items("deeper")).containsExactly("a", "b", "d");
            assertThat(graph.commits().history("work").limit(2)).containsExactly(own, first);
            if (round == 1) {
                graph.fold();
            }
            reopen(GraphOptions.defaults());
        }
        assertThat(own.branch()).isEqualTo("work");
    }

    @Test
    void aBranchCanStartAtAnOldCommit() {
        insert("main", "b");
        graph.fold();
        reopen(GraphOptions.defaults());

        assertThat(graph.branches()
                        .createAt(WriteOptions.DEFAULT, "past", first.id())
                        .await()
                        .branch())
                .isEqualTo("main");
        assertThat(insert("past", "c").parent()).isEqualTo(first.id());
        assertThat(items("past")).containsExactly("a", "c");
    }

    @Test
    void aRecreatedBranchIsANewOneAtOnceAndItsChildStays() {
        Graph other = open(GraphOptions.defaults().withWriteMode(WriteMode.OPTIMISTIC));
        fork("main", "work");
        Commit old = insert("work", "old");
        fork("work", "child");
        Transaction stale = other.begin(on("work")).stage(request("insert Item { name: \"late\" }"));
        assertThat(graph.branches().delete(on("work")).await()).isEqualTo(old.id());
        refused(ErrorCode.NOT_FOUND, "branch 'work' not found", () -> other.snapshot(ReadTarget.branch("work")));
        fork("main", "work");

        assertThat(rows(other.snapshot(ReadTarget.branch("work")), ITEMS)).containsExactly("a");
        assertThat(items("child")).containsExactly("a", "old");
        refused(ErrorCode.NOT_FOUND, "was deleted", stale::commit);
        assertThat(refused(
                                ErrorCode.BRANCH_START_REFUSED,
                                "",
                                graph.branches().createAt(WriteOptions.DEFAULT, "x", old.id())::await)
                        .detail())
                .isEqualTo(new ErrorDetail.BranchStart(old.id(), "branch_deleted"));
    }

    @Test
    void namesAreListedByTheirBytesAndNoneIsAFolderOfAnother() {
        List.of("\uD83D\uDE00", "\uFF5E", "a/b", "a-b", "Z").forEach(name -> fork("main", name));
        graph.fold();
        refused(ErrorCode.INVALID_INPUT, "cannot be named", () -> fork("main", ".."));

        assertThat(graph.branches().list())
                .extracting(BranchInfo::name)
                .containsExactly("Z", "a-b", "a/b", "main", "\uFF5E", "\uD83D\uDE00");
        refused(ErrorCode.ALREADY_EXISTS, "exists already", () -> fork("main", "a/b"));
        refused(ErrorCode.ALREADY_EXISTS, "beside 'a/b'", () -> fork("main", "a"));
        refused(ErrorCode.ALREADY_EXISTS, "beside 'a/b'", () -> fork("main", "a/b/c"));
        refused(ErrorCode.INVALID_INPUT, "a branch name", () -> fork("main", " x"));
        refused(ErrorCode.INVALID_INPUT, "cannot be deleted", graph.branches().delete(on("main"))::await);
        graph.branches().delete(on("a/b")).await();
        assertThat(fork("main", "a").commit()).isEqualTo(first.id());
    }

    @Test
    void eachBranchHasItsOwnSchemaAndNoIdIsUsedTwice() {
        fork("main", "work");
        graph.applySchema(on("work"), SCHEMA + "node Extra { k: String }", DataLoss.REFUSED);
        graph.applySchema(on("main"), SCHEMA + "node Other { k: String }", DataLoss.REFUSED);
        var work = graph.snapshot(ReadTarget.branch("work")).catalog();

        assertThat(work.node("Other")).isNull();
        assertThat(work.node("Extra").id())
                .isNotEqualTo(graph.snapshot().catalog().node("Other").id());
        assertThat(graph.snapshot(ReadTarget.commit(first.id())).catalog().source())
                .isEqualTo(SCHEMA);
    }

    @Test
    void manyBranchesAreWrittenInTurnAndReadAtEveryCommit() {
        reopen(TINY_OVERLAYS);
        Map<String, List<String>> byBranch = new HashMap<>();
        Map<String, List<String>> byCommit = new HashMap<>();
        for (int i = 0; i < 50; i++) {
            insert("main", "m%02d".formatted(i));
            fork("main", "b" + i);
            byBranch.put("b" + i, new ArrayList<>(items("main")));
        }
        for (int round = 0; round < 4; round++) {
            String name = "x" + round;
            byBranch.forEach((branch, names) -> {
                names.add(name);
                byCommit.put(insert(branch, name).id(), List.copyOf(names));
            });
        }
        Graph cold = open(GraphOptions.defaults());

        byBranch.forEach((branch, names) -> assertThat(items(branch)).isEqualTo(names));
        byCommit.forEach((id, names) ->
                assertThat(rows(cold.snapshot(ReadTarget.commit(id)), ITEMS)).isEqualTo(names));
    }

    @Test
    void aSlotLostToAnotherBranchDoesNotRunTheWriteAgain() {
        fork("main", "work");
        Storage storage = Storage.local(root);
        GatedLog log = new GatedLog(storage.log());
        GraphOptions noRebase =
                GraphOptions.defaults().withWriteMode(WriteMode.OPTIMISTIC).withMaxRebaseAttempts(0);
        try (Graph gated = Graph.open(storage.withLog(log), noRebase)) {
            var write = gated.submit(on("work"), request("insert Item { name: \"b\" }"));
            log.arrived.acquireUninterruptibly();
            Commit theirs = insert("main", "c");
            log.open();

            assertThat(write.await().commit().createdAtMicros()).isLessThan(theirs.createdAtMicros());
        }
        assertThat(items("work")).containsExactly("a", "b");
    }

    @Test
    void anUnpublishedCommitIsReadByIdAndPublishedOnce() {
        Commit draft = aside("as commit", "b");
        assertThat(items("main")).containsExactly("a");
        graph.fold();
        reopen(GraphOptions.defaults());
        assertThat(rows(graph.snapshot(ReadTarget.commit(draft.id())), ITEMS)).containsExactly("a", "b");
        assertThat(graph.commits().offBranch("main", Commit.Kind.UNPUBLISHED)).containsExactly(draft);

        Commit published = graph.commits().publish(WriteOptions.DEFAULT.withActor("reviewer"), draft.id());

        assertThat(published)
                .usingRecursiveComparison()
                .ignoringFields("line", "kind")
                .isEqualTo(draft);
        assertThat(graph.commits().publish(WriteOptions.DEFAULT, draft.id())).isEqualTo(published);
        assertThat(graph.snapshot(ReadTarget.commit(draft.id())).commit())
                .isEqualTo(graph.snapshot().commit());
        assertThat(items("main")).containsExactly("a", "b");
        assertThat(graph.commits().offBranch("main", Commit.Kind.UNPUBLISHED)).isEmpty();
        refused(ErrorCode.ALREADY_EXISTS, "is published", () -> graph.commits().drop(WriteOptions.DEFAULT, draft.id()));
    }

    @Test
    void anUnpublishedCommitIsGoneOnceItsBranchMoves() {
        Commit draft = aside("as commit", "b");
        graph.snapshot(ReadTarget.commit(draft.id()));
        insert("main", "c");

        refused(ErrorCode.HEAD_MOVED, "has moved", () -> graph.commits().publish(WriteOptions.DEFAULT, draft.id()));
        refused(ErrorCode.NOT_FOUND, "not found", () -> graph.snapshot(ReadTarget.commit(draft.id())));
        assertThat(graph.commits().offBranch("main", Commit.Kind.UNPUBLISHED)).isEmpty();
    }

    @Test
    void unattachedCommitsChainNeverPublishAndAreDroppedTogether() {
        Commit one = aside("as unattached branch", "b");
        insert("main", "c");
        Commit two = aside("as unattached branch on \"%s\"".formatted(one.id()), "d");
        Commit sibling = aside("as unattached branch on \"%s\"".formatted(first.id()), "e");

        assertThat(rows(graph.snapshot(ReadTarget.commit(two.id())), ITEMS)).containsExactly("a", "b", "d");
        assertThat(two.root()).isEqualTo(first.id());
        refused(ErrorCode.CANNOT_PUBLISH, "unattached", () -> graph.commits().publish(WriteOptions.DEFAULT, two.id()));
        WriteOptions keyed = WriteOptions.DEFAULT.withIdempotencyKey("drop");
        assertThat(graph.commits().drop(keyed, one.id()))
                .isEqualTo(2)
                .isEqualTo(graph.commits().drop(keyed, one.id()));
        refused(ErrorCode.NOT_FOUND, "not found", () -> graph.snapshot(ReadTarget.commit(two.id())));
        assertThat(graph.commits().offBranch("main", Commit.Kind.UNATTACHED)).containsExactly(sibling);
    }

    @Test
    void anUnattachedCommitCannotFollowAnotherBranchsWork() {
        fork("main", "secret");
        Commit secret = insert("secret", "s");

        refused(
                ErrorCode.NOT_FOUND,
                "not found",
                () -> aside("as unattached branch on \"%s\"".formatted(secret.id()), "b"));
    }

    private Commit aside(String clause, String name) {
        return graph.mutate(
                        WriteOptions.DEFAULT,
                        QueryRequest.of("query m() %s { insert Item { name: \"%s\" } }".formatted(clause, name)))
                .commit();
    }

    private BranchInfo.Origin fork(String from, String name) {
        return graph.branches().create(on(from), name).await();
    }

    private Commit insert(String branch, String name) {
        return graph.mutate(
                        on(branch),
                        QueryRequest.of("query m($n: String) { insert Item { name: $n } }", Map.of("n", name)))
                .commit();
    }

    private List<String> items(String branch) {
        return rows(graph.snapshot(ReadTarget.branch(branch)), ITEMS);
    }

    private static WriteOptions on(String branch) {
        return WriteOptions.DEFAULT.withBranch(branch);
    }
}
