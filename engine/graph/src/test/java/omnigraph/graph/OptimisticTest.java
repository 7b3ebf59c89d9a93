package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail.WriteConflict;
import omnigraph.compiler.error.ErrorDetail.WriteConflict.Reason;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Storage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The conflict matrix. A transaction begins, a rival commits through another handle, and the transaction commits. */
class OptimisticTest extends GraphFixture {
    private static final GraphOptions OPTIMISTIC = GraphOptions.defaults().withWriteMode(WriteMode.OPTIMISTIC);
    private static final String SCHEMA = """
            node Account {
              name: String @key
              credit: I32?
              debit: I32?
              iban: String? @unique
            }
            node Entry { note: String }
            edge Pays: Account -> Account @card(0..1)
            """;
    private static final String ACCOUNTS = "match { $a: Account } return { $a.name, $a.credit, $a.debit }";

    private Graph rival;

    /** Where the rival's commit is to be found by the time of the rebase. */
    enum Trace {
        IN_THE_OVERLAY,
        BEHIND_A_CHECKPOINT,
        IN_A_LANCE_VERSION
    }

    @BeforeEach
    void twoAccounts() {
        create(SCHEMA, OPTIMISTIC);
        mutate(insert("a") + insert("b"));
        rival = open(GraphOptions.defaults());
    }

    static Stream<Arguments> bothLand() {
        return withEachTrace(
                row(insert("c"), insert("d"), "a 0 0, b 0 0, c 0 0, d 0 0"),
                row(
                        "insert Entry { note: \"x\" }" + insert("c"),
                        "insert Entry { note: \"x\" }",
                        "a 0 0, b 0 0, c 0 0"),
                row(set("a", "credit: 1"), set("a", "debit: 2"), "a 1 2, b 0 0"),
                row(set("a", "credit: 1"), set("b", "credit: 2"), "a 1 0, b 2 0"),
                row(set("a", "credit: $none"), set("a", "debit: 2"), "a 2, b 0 0"),
                row(set("a", "credit: 1"), set("a", "credit: 0"), "a 1 0, b 0 0"),
                row(set("a", "credit: 1"), delete("b"), "a 1 0"),
                row(insert("c") + set("c", "debit: 3"), set("a", "debit: 2"), "a 0 2, b 0 0, c 0 3"),
                // It keeps to the entities that it matched where it began.
                row(
                        "update Account set { credit: 1 } where debit = 0",
                        insert("c") + set("b", "debit: 5"),
                        "a 1 0, b 1 5, c 0 0"));
    }

    @ParameterizedTest
    @MethodSource
    void bothLand(Trace trace, String mine, String theirs, String accounts) {
        Transaction transaction = begin(mine);
        Commit first = commitRival(trace, theirs);

        assertThat(transaction.commit().commit().parent()).isEqualTo(first.id());
        assertThat(String.join(", ", rows(ACCOUNTS))).isEqualTo(accounts);
        reopen(OPTIMISTIC);
        assertThat(String.join(", ", rows(ACCOUNTS))).isEqualTo(accounts);
    }

    static Stream<Arguments> conflicts() {
        return withEachTrace(
                row(insert("c"), insert("c"), Reason.SAME_IDENTITY),
                row(set("a", "credit: 1"), set("a", "credit: 2"), Reason.VALUE_CHANGED),
                row(set("a", "credit: 1"), set("a", "credit: 1"), Reason.VALUE_CHANGED),
                row(set("a", "credit: 0"), set("a", "credit: 1"), Reason.VALUE_CHANGED),
                row(set("a", "credit: $none"), set("a", "credit: 2"), Reason.VALUE_CHANGED),
                row(set("a", "credit: 1"), set("a", "credit: $none"), Reason.VALUE_CHANGED),
                row(insert("a"), set("a", "debit: 2"), Reason.VALUE_CHANGED),
                row(set("a", "credit: 1"), delete("a"), Reason.TARGET_DELETED),
                row(insert("a"), delete("a"), Reason.TARGET_DELETED),
                row(delete("a"), insert("c"), Reason.CONTAINS_DELETE));
    }

    @ParameterizedTest
    @MethodSource
    void conflicts(Trace trace, String mine, String theirs, Reason reason) {
        Transaction transaction = begin(mine);
        Commit first = commitRival(trace, theirs);

        WriteConflict conflict = conflictOf(transaction);
        assertThat(conflict.reason()).isEqualTo(reason);
        assertThat(conflict.rival()).isEqualTo(first.id());
        assertThat(transaction.state()).isEqualTo(Transaction.State.ROLLED_BACK);
    }

    @Test
    void aValueThatWasChangedAndChangedBackConflicts() {
        Transaction transaction = begin(set("a", "credit: 1"));
        Commit first = mutate(rival, set("a", "credit: 9")).commit();
        mutate(rival, set("a", "credit: 0"));
        rival.fold();

        assertThat(conflictOf(transaction))
                .isEqualTo(new WriteConflict(Reason.VALUE_CHANGED, first.id(), "Account", "a", "credit"));
    }

    @Test
    void aSchemaChangeConflictsWithAnything() {
        Transaction transaction = begin(insert("c"));
        rival.applySchema(WriteOptions.DEFAULT, SCHEMA + "node Other { k: String }", DataLoss.REFUSED);

        assertThat(conflictOf(transaction).reason()).isEqualTo(Reason.SCHEMA_CHANGED);
    }

    @Test
    void soDoesOneThatWasUndone() {
        Transaction transaction = begin(insert("c"));
        graph.applySchema(WriteOptions.DEFAULT, SCHEMA + "node Other { k: String }", DataLoss.REFUSED);
        graph.applySchema(WriteOptions.DEFAULT, SCHEMA, DataLoss.ALLOWED);

        assertThat(conflictOf(transaction).reason()).isEqualTo(Reason.SCHEMA_CHANGED);
    }

    @Test
    void aRivalIsFoundAmongManyHarmlessCommitsAndNoneFromBeforeTheStart() {
        mutate(set("a", "credit: 5") + set("b", "credit: 5"));
        Transaction harmed = begin(set("a", "credit: 1"));
        Transaction unharmed = begin(set("b", "credit: 1"));
        Commit first = mutate(set("a", "credit: 2")).commit();
        IntStream.range(0, 20).forEach(i -> mutate(insert("n" + i)));

        assertThat(conflictOf(harmed).rival()).isEqualTo(first.id());
        assertThat(unharmed.commit().affectedNodes()).isEqualTo(1);
    }

    @Test
    void aFoldIsNoRival() {
        reopen(OPTIMISTIC.withMaxRebaseAttempts(0));
        Transaction transaction = begin(delete("a") + set("b", "debit: 1"));
        open(OPTIMISTIC).fold();
        transaction.commit();

        assertThat(rows(ACCOUNTS)).containsExactly("b 0 1");
    }

    @Test
    void constraintsAreCheckedAgain() {
        Transaction unique = begin(set("a", "iban: \"X\""));
        Transaction card = begin("insert Pays { from: \"a\", to: \"a\" }");
        mutate(rival, set("b", "iban: \"X\"") + "insert Pays { from: \"a\", to: \"b\" }" + insert("c"));
        Transaction endpoint = begin("insert Pays { from: \"b\", to: \"c\" }");
        mutate(rival, delete("c"));

        refused(ErrorCode.CONSTRAINT_VIOLATED, "@unique(iban)", unique::commit);
        refused(ErrorCode.CONSTRAINT_VIOLATED, "would have 2 Pays edges", card::commit);
        refused(ErrorCode.CONSTRAINT_VIOLATED, "does not exist", endpoint::commit);
    }

    @Test
    void aDeleteIsJudgedBeforeTheBudgetAndTheBudgetBeforeTheRest() {
        reopen(OPTIMISTIC.withMaxRebaseAttempts(0));
        Transaction winner = begin(insert("c"));
        Transaction sameIdentity = begin(insert("c"));
        Transaction deleter = begin(delete("a"));
        winner.commit();

        refused(ErrorCode.REBASE_EXHAUSTED, "max_rebase_attempts is 0", sameIdentity::commit);
        assertThat(conflictOf(deleter).reason()).isEqualTo(Reason.CONTAINS_DELETE);
    }

    @Test
    void eachSlotLostToACommitSpendsOneRebase() {
        Storage storage = Storage.local(root);
        GatedLog log = new GatedLog(storage.log());
        log.remote = true;
        try (Graph gated = Graph.open(storage.withLog(log), OPTIMISTIC.withMaxRebaseAttempts(2))) {
            var write = gated.submit(WriteOptions.DEFAULT, request(insert("mine")));
            for (int lost = 0; lost < 3; lost++) {
                log.arrived.acquireUninterruptibly();
                mutate(rival, insert("theirs" + lost));
                log.gate.release();
            }

            refused(ErrorCode.REBASE_EXHAUSTED, "max_rebase_attempts is 2", write::await);
        }
    }

    @Test
    void anUpdateTooLargeForTheOverlayIsRebasedToo() {
        reopen(OPTIMISTIC.withUpkeep(1024, 4096));
        load(
                LoadMode.APPEND,
                IntStream.range(0, 500)
                        .mapToObj("{'type':'Account','data':{'name':'n%d','debit':0}}\n"::formatted)
                        .collect(Collectors.joining()));
        Transaction transaction = begin("update Account set { credit: 7 } where debit = 0");
        mutate(set("n250", "debit: 1"));

        assertThat(transaction.commit().affectedNodes()).isEqualTo(502);
        assertThat(rows(ACCOUNTS)).hasSize(502).contains("n250 7 1", "n499 7 0", "a 7 0");
    }

    /** Each keeps credit + debit at most 1 as far as it can see. */
    @Test
    void writeSkewShows() {
        assertThat(raceToSpendTheLastUnit()).isEqualTo("a 1 1");
    }

    @Test
    void theSameRaceIsSerializedWhenQueued() {
        reopen(GraphOptions.defaults());

        assertThat(raceToSpendTheLastUnit()).isEqualTo("a 1 0");
    }

    private String raceToSpendTheLastUnit() {
        Transaction credit = begin("update Account set { credit: 1 } where name = \"a\" and debit = 0");
        Transaction debit = begin("update Account set { debit: 1 } where name = \"a\" and credit = 0");
        credit.commit();
        debit.commit();
        return rows(ACCOUNTS).getFirst();
    }

    private Transaction begin(String statements) {
        return graph.begin(WriteOptions.DEFAULT).stage(withNone(statements));
    }

    private Commit commitRival(Trace trace, String statements) {
        Graph handle =
                trace == Trace.IN_A_LANCE_VERSION ? open(GraphOptions.defaults().withUpkeep(0, 1 << 20)) : rival;
        Commit commit =
                handle.mutate(WriteOptions.DEFAULT, withNone(statements)).commit();
        if (trace == Trace.BEHIND_A_CHECKPOINT) {
            rival.fold();
        }
        return commit;
    }

    private static QueryRequest withNone(String statements) {
        return QueryRequest.of("query m($none: I32?) { " + statements + " }");
    }

    private WriteConflict conflictOf(Transaction transaction) {
        return (WriteConflict) refused(ErrorCode.WRITE_CONFLICT, "since this write began", transaction::commit)
                .detail();
    }

    private static Stream<Arguments> withEachTrace(Object[]... rows) {
        return Stream.of(Trace.values())
                .flatMap(trace -> Stream.of(rows).map(row -> Arguments.of(trace, row[0], row[1], row[2])));
    }

    private static Object[] row(String mine, String theirs, Object expected) {
        return new Object[] {mine, theirs, expected};
    }

    private static String insert(String name) {
        return " insert Account { name: \"%s\", credit: 0, debit: 0 } ".formatted(name);
    }

    private static String set(String name, String assignment) {
        return " update Account set { %s } where name = \"%s\" ".formatted(assignment, name);
    }

    private static String delete(String name) {
        return " delete Account where name = \"%s\" ".formatted(name);
    }
}
