package omnigraph.graph;

import static omnigraph.graph.changes.PageRequest.FIRST;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.graph.changes.ChangeFilter;
import omnigraph.graph.changes.Changes;
import omnigraph.graph.changes.DiffPage;
import omnigraph.graph.changes.EntityChange;
import omnigraph.graph.changes.PageRequest;
import omnigraph.graph.changes.PageSize;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.state.Commit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DiffTest extends ChangesFixture {
    private Commit first;

    @BeforeEach
    void twoItems() {
        create(SCHEMA, GraphOptions.defaults().withUpkeep(64 << 10, 1 << 20));
        first = write("main", "insert Item { name: 'a', n: 1 } insert Item { name: 'b' }");
    }

    @Test
    void aCommitGivesItsNetChangeWithNodesFirstAndNullsKept() {
        Commit commit = load("main", LoadMode.MERGE, """
                {'edge':'Link','id':'0','from':'a','to':'c'}
                {'type':'Item','data':{'name':'c'}}
                {'type':'Item','data':{'name':'b'}}
                {'type':'Item','data':{'name':'a'}}
                """);

        List<EntityChange> changes =
                graph.changes().ofCommit(commit.id(), FIRST).changes();

        assertThat(brief(changes)).containsExactly("update a", "insert c", "insert 0");
        assertThat(changes.getFirst().before().properties()).containsEntry("n", 1);
        assertThat(changes.getFirst().after().properties()).containsEntry("n", null);
        assertThat(changes.getLast().after().to()).isEqualTo("c");
        assertThat(brief(diff(commit.id(), first.id()))).containsExactly("update a", "delete c", "delete 0");
        assertThat(filtered(List.of("edge"), List.of(), List.of())).containsExactly("insert 0");
        assertThat(filtered(List.of(), List.of("Item"), List.of("insert", "delete")))
                .containsExactly("insert c");
        refused(ErrorCode.INVALID_INPUT, "Item", () -> filtered(List.of(), List.of("Itme"), List.of()));
    }

    @Test
    void rowsThatWereOnlyMovedOrWrittenAlikeAreNoChange() {
        Commit loaded = load("main", LoadMode.APPEND, items(0, 5000, i -> i));
        write("main", "update Item set { n: 2 } where name = 'a' insert Tag { name: 't' }");
        graph.fold();
        write("main", "update Item set { n: 1 } where name = 'a' delete Tag where name = 't'");
        Commit again = load("main", LoadMode.MERGE, items(0, 5000, i -> i == 4321 ? null : i));

        assertThat(brief(diff(loaded.id(), "main"))).containsExactly("update i4321");
        assertThat(brief(graph.changes().ofCommit(again.id(), FIRST).changes())).containsExactly("update i4321");
    }

    @Test
    void anOptimizeThatRepacksBlobsChangesNothing() {
        migrate("main", SCHEMA + "node File { name: String @key  body: Blob }");
        Commit loaded = load("main", LoadMode.APPEND, """
                {'type':'File','data':{'name':'kept','body':'base64:a2VwdA=='}}
                {'type':'File','data':{'name':'dead','body':'base64:ZGVhZA=='}}
                """);
        write("main", "delete File where name = 'dead'");

        Commit optimized = graph.maintenance().optimize(on("main")).commit();
        reopen(GraphOptions.defaults());

        assertThat(graph.changes().ofCommit(optimized.id(), FIRST).changes()).isEmpty();
        assertThat(brief(diff(loaded.id(), "main"))).containsExactly("delete dead");
    }

    @Test
    void anyHandleGoesOnFromATokenWhateverHappensToTheBranch() {
        load("main", LoadMode.APPEND, items(0, 6000, i -> 0));
        fork("main", "work");
        load("work", LoadMode.MERGE, items(3000, 9000, i -> i % 2));
        write("work", "delete Item where name = 'i5' update Item set { n: 7 } where name = 'i50'");
        write("main", "insert Tag { name: 'later' }");
        List<String> whole = brief(graph.changes()
                .branchDiff("work", "main", FIRST.withLimit(8192))
                .changes());

        List<EntityChange> paged = allPages(FIRST.withLimit(700), page -> {
            DiffPage result = graph.changes().branchDiff("work", "main", page);
            if (page.token() == null) {
                write("work", "insert Item { name: 'z' }");
                graph.fold();
                graph.branches().delete(on("work")).await();
            }
            // Too little for whole columns, so that rows are read from where they lie.
            reopen(GraphOptions.defaults().withCacheBytes(64 << 10));
            return result;
        });

        assertThat(whole).hasSize(1500 + 3000 + 2).contains("delete i5", "update i50");
        assertThat(brief(paged)).isEqualTo(whole);
        assertThat(paged).extracting(EntityChange::id).isSorted();
        assertThat(paged)
                .filteredOn(change -> change.after() != null && !change.id().equals("i50"))
                .allSatisfy(change -> assertThat(change.after().properties())
                        .isEqualTo(Map.of(
                                "name",
                                change.id(),
                                "n",
                                Integer.parseInt(change.id().substring(1)) % 2)));
    }

    @Test
    void longIdsThatStartAlikeGiveShortTokens() {
        String stem = "\uD83D\uDE00".repeat(3000);
        List<String> ids = List.of(stem, stem + "a", stem + "b", stem + "\uFF5E", stem + "\uD83D\uDE00");
        load(
                "main",
                LoadMode.APPEND,
                ids.reversed().stream()
                        .map("{'type':'Tag','data':{'name':'%s'}}\n"::formatted)
                        .collect(Collectors.joining()));

        List<EntityChange> changes = allPages(FIRST.withLimit(1), page -> {
            assertThat(String.valueOf(page.token())).hasSizeLessThan(1600);
            return graph.changes().diff(first.id(), "main", page);
        });

        assertThat(changes).extracting(EntityChange::id).isEqualTo(ids);
    }

    @Test
    void aPageIsBoundedInBytesAndCountsItsBlobs() {
        Commit from = migrate("main", SCHEMA + "node File { name: String @key  body: Blob }");
        load(
                "main",
                LoadMode.APPEND,
                IntStream.range(0, 3)
                        .mapToObj(i -> "{'type':'File','data':{'name':'%d','body':'base64:%s'}}\n"
                                .formatted(i, "AAAA".repeat(2000)))
                        .collect(Collectors.joining()));

        for (long bytes : List.of(1L, 10_000L)) {
            var page = new PageRequest(ChangeFilter.ALL, new PageSize(100, bytes), null);
            assertThat(graph.changes().diff(from.id(), "main", page).changes()).hasSize(1);
            assertThat(allPages(page, next -> graph.changes().diff(from.id(), "main", next)))
                    .hasSize(3);
        }
    }

    @Test
    void differentSchemasAreComparedByTheIdsOfTypesAndProperties() {
        write("main", "insert Tag { name: 't' }");
        for (String branch : List.of("logged", "folded")) {
            fork("main", branch);
            Commit renamed = migrate(branch, SCHEMA.replace("n: I32?", "m: I32? @rename_from(\"n\") x: Bool?"));
            assertThat(diff("main", branch)).isEmpty();
            assertThat(refused(
                                    ErrorCode.DIFF_REFUSED,
                                    "schema",
                                    () -> graph.changes().ofCommit(renamed.id(), FIRST))
                            .detail())
                    .isEqualTo(new ErrorDetail.DiffRefusal("schema_boundary", renamed.id(), "Item"));

            migrate(branch, "node Item { name: String @key }");
            assertThat(brief(diff("main", branch))).containsExactly("update a", "delete t");
            assertThat(brief(diff(branch, "main"))).containsExactly("update a", "insert t");
            graph.fold();
        }
    }

    @Test
    void whatCannotBeAnsweredIsRefusedWithItsReason() {
        Changes changes = graph.changes();
        String token = changes.diff(first.parent(), "main", FIRST.withLimit(1)).nextPageToken();
        fork("main", first.id());

        refused(ErrorCode.DIFF_REFUSED, "no parent", () -> changes.ofCommit(first.parent(), FIRST));
        refused(ErrorCode.INVALID_INPUT, "both a branch", () -> diff(first.id(), "main"));
        refused(ErrorCode.NOT_FOUND, "no branch or commit", () -> diff("nowhere", "main"));
        refused(ErrorCode.INVALID_INPUT, "other sides", () -> changes.diff("main", "main", FIRST.withToken(token)));
        refused(ErrorCode.INVALID_INPUT, "not the page", () -> changes.diff("main", "main", FIRST.withToken("d.~")));
        refused(ErrorCode.LIMIT_EXCEEDED, "8192", () -> FIRST.withLimit(8193));
    }

    @Test
    void anEditedTokenShowsNoBranchThatMayNotBeRead() {
        fork("main", "own");
        fork("main", "secret");
        Commit own = write("own", "insert Tag { name: '1' } insert Tag { name: '2' }");
        Commit secret = write("secret", "insert Tag { name: 'hidden' }");
        Changes limited = graph.changes().limitedTo("own"::equals);
        fork("own", "copy");
        String token = graph.changes().diff("main", "own", FIRST.withLimit(1)).nextPageToken();
        Changes wider = graph.changes().limitedTo(branch -> !branch.equals("secret"));

        assertThat(brief(wider.diff("main", "own", FIRST.withToken(token)).changes()))
                .containsExactly("insert 2");
        PageRequest edited = FIRST.withToken(token.replace(own.id(), secret.id()));
        refused(ErrorCode.NOT_FOUND, "not found", () -> wider.diff("main", "own", edited));
        refused(ErrorCode.NOT_FOUND, "not found", () -> limited.diff("main", "own", FIRST.withToken(token)));
        refused(ErrorCode.NOT_FOUND, "no branch or commit", () -> limited.diff("own", secret.id(), FIRST));
        refused(ErrorCode.NOT_FOUND, "not found", () -> limited.ofCommit(secret.id(), FIRST));

        // A branch's head is its own to read, whoever wrote it.
        Changes ofCopy = graph.changes().limitedTo(List.of("main", "copy")::contains);
        assertThat(allPages(FIRST.withLimit(1), page -> ofCopy.diff("main", "copy", page)))
                .hasSize(2);
    }

    @Test
    void aMergeBaseThatMayNotBeReadIsNotShown() {
        List.of("secret", "own").forEach(branch -> fork("main", branch));
        write("secret", "update Item set { n: 42 } where name = 'a'");
        for (String branch : List.of("main", "own")) {
            write(branch, "insert Tag { name: '%s' }".formatted(branch));
            graph.branches().merge(on(branch), "secret", MergeOptions.DEFAULT);
        }

        Changes limited = graph.changes().limitedTo(branch -> !branch.equals("secret"));

        assertThat(brief(graph.changes().branchDiff("own", "main", FIRST).changes()))
                .containsExactly("insert own");
        refused(ErrorCode.FORBIDDEN, "merge base", () -> limited.branchDiff("own", "main", FIRST));
    }

    private List<EntityChange> diff(String from, String to) {
        return allPages(FIRST, page -> graph.changes().diff(from, to, page));
    }

    private List<String> filtered(List<String> kinds, List<String> types, List<String> ops) {
        return brief(graph.changes()
                .diff(first.id(), "main", FIRST.withFilter(ChangeFilter.of(kinds, types, ops)))
                .changes());
    }
}
