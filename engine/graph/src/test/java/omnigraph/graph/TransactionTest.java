package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail.WriteConflict;
import omnigraph.graph.Transaction.State;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.TransactionResult;
import omnigraph.graph.write.TransactionResult.Affected;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TransactionTest extends GraphFixture {
    private static final String SCHEMA = """
            node Task { name: String @key  tries: I32?  log: Blob? }
            edge Blocks: Task -> Task
            """;
    private static final String TASKS = "match { $t: Task } return { $t.name, $t.tries }";
    private static final QueryRequest TRIES_OF_A =
            QueryRequest.of("query q() { match { $t: Task { name: \"a\" } } return { $t.tries as tries } }");
    private static final QueryRequest A_BLOCKS_B = request("insert Blocks { from: \"a\", to: \"b\" }");

    @ParameterizedTest
    @EnumSource
    void mutationsSeeEachOtherAndMakeOneCommit(WriteMode mode) {
        create(SCHEMA, GraphOptions.defaults().withWriteMode(mode));
        Transaction transaction = graph.begin(WriteOptions.DEFAULT.withActor("bot"))
                .stage(A_BLOCKS_B)
                .stage(request("insert Task { name: \"a\" } insert Task { name: \"b\" }"))
                .stage(request("update Task set { tries: 1 } where name = \"b\""));
        assertThat(rows(TASKS)).isEmpty();

        TransactionResult result = transaction.commit();

        assertThat(result.mutations())
                .containsExactly(new Affected("m", 0, 1), new Affected("m", 2, 0), new Affected("m", 1, 0));
        assertThat(result.commit().parent()).isEqualTo(transaction.base().id());
        assertThat(result.commit().actor()).isEqualTo("bot");
        assertThat(transaction.state()).isEqualTo(State.COMMITTED);
        assertThat(rows(TASKS)).containsExactly("a", "b 1");
    }

    @ParameterizedTest
    @EnumSource
    void aFailureNamesItsMutationAndEndsTheTransaction(WriteMode mode) {
        create(SCHEMA, GraphOptions.defaults().withWriteMode(mode));
        Transaction transaction = begin().stage(insert("a")).stage(request("insert Tusk { name: \"b\" }"));

        refused(ErrorCode.INVALID_SOURCE, "mutation 2: ", transaction::commit);
        assertThat(transaction.state()).isEqualTo(State.ROLLED_BACK);
        refused(ErrorCode.TRANSACTION_FAILED, "has ended", () -> transaction.stage(insert("c")));
        refused(ErrorCode.TRANSACTION_FAILED, "has ended", transaction::commit);
        refused(ErrorCode.TRANSACTION_FAILED, "has ended", transaction::rollback);
    }

    @ParameterizedTest
    @EnumSource
    void validatingPublishesNothingAndItsFailureCanBeMended(WriteMode mode) {
        create(SCHEMA, GraphOptions.defaults().withWriteMode(mode));
        Transaction transaction = begin().stage(request("insert Task { name: \"a\", log: \"base64:aGk=\" }"))
                .stage(A_BLOCKS_B);
        refused(ErrorCode.CONSTRAINT_VIOLATED, "\"b\", which does not exist", transaction::validate);

        TransactionResult rehearsed = transaction.stage(insert("b")).validate();

        assertThat(rehearsed.affectedNodes()).isEqualTo(2);
        assertThat(rehearsed.commit()).isNull();
        assertThat(transaction.state()).isEqualTo(State.VALIDATED);
        assertThat(graph.snapshot().commit()).isEqualTo(transaction.base());
        assertThat(filesIn("blobs")).isEmpty();
        assertThat(transaction.stage(insert("c")).state()).isEqualTo(State.OPEN);
        assertThat(transaction.commit().affectedNodes()).isEqualTo(3);
    }

    @Test
    void nothingCannotBeCommittedAndLeavesItOpen() {
        create(SCHEMA);
        Transaction transaction = begin();

        refused(ErrorCode.INVALID_INPUT, "at least one mutation", transaction::validate);
        refused(ErrorCode.INVALID_INPUT, "at least one mutation", transaction::commit);
        assertThat(transaction.stage(insert("a")).commit().commit()).isNotNull();
    }

    @Test
    void abandoningItRollsItBack() {
        create(SCHEMA);
        Transaction transaction = begin();
        try (transaction) {
            transaction.stage(insert("a"));
        }

        assertThat(transaction.state()).isEqualTo(State.ROLLED_BACK);
        assertThat(rows(TASKS)).isEmpty();
    }

    @Test
    void anotherThreadCannotUseIt() {
        create(SCHEMA);
        Transaction transaction = begin().stage(insert("a"));

        CompletableFuture.runAsync(
                        () -> refused(ErrorCode.TRANSACTION_FAILED, "only the thread", transaction::commit),
                        task -> new Thread(task).start())
                .join();
        assertThat(transaction.state()).isEqualTo(State.OPEN);
    }

    @Test
    void itHoldsOneHundredThousandMutationsWhoseCallerReusesOneMap() {
        create(SCHEMA);
        Transaction transaction = begin();
        Map<String, Object> params = new HashMap<>();
        for (int i = 0; i < 100_000; i++) {
            params.put("n", "t" + i);
            transaction.stage(QueryRequest.of("query m($n: String) { insert Task { name: $n } }", params));
        }

        refused(ErrorCode.LIMIT_EXCEEDED, "transaction_max_mutations is 100000", () -> transaction.stage(insert("a")));
        refused(
                ErrorCode.LIMIT_EXCEEDED,
                "transaction_max_mutations",
                graph.submit(WriteOptions.DEFAULT, Collections.nCopies(100_001, insert("a")))::await);
        transaction.commit();
        assertThat(rows("match { $t: Task } return { count($t) }")).containsExactly("100000");
    }

    @ParameterizedTest
    @EnumSource
    void noModeLosesAnUpdate(WriteMode mode) {
        create(SCHEMA, GraphOptions.defaults().withWriteMode(mode));
        mutate("insert Task { name: \"a\", tries: 0 }");
        Transaction first = increment();
        Transaction second = increment();
        first.commit();

        refused(ErrorCode.WRITE_CONFLICT, "since this write began", second::commit);
        increment().commit();
        assertThat(rows(TASKS)).containsExactly("a 2");
    }

    @Test
    void aCommitThatLeavesItsReadsAloneIsNoConflict() {
        create(SCHEMA);
        mutate("insert Task { name: \"a\", tries: 0 }");
        Transaction transaction = increment();
        mutate("insert Task { name: \"b\", tries: 5 }");
        transaction.commit();

        assertThat(rows(TASKS)).containsExactly("a 1", "b 5");
    }

    @Test
    void aRowThatAppearsOrAPropertyThatGoesChangesARead() {
        create(SCHEMA);
        Transaction sawNothing = begin();
        assertThat(sawNothing.query(TRIES_OF_A)).isEmpty();
        mutate("insert Task { name: \"a\" }");
        Transaction sawNull = begin();
        assertThat(sawNull.query(TRIES_OF_A)).hasSize(1);

        var phantom = refused(ErrorCode.WRITE_CONFLICT, "reads", sawNothing.stage(insert("b"))::commit);
        assertThat(((WriteConflict) phantom.detail()).reason()).isEqualTo(WriteConflict.Reason.READ_CHANGED);
        graph.applySchema(WriteOptions.DEFAULT, SCHEMA.replace("tries: I32?", ""), DataLoss.REFUSED);
        refused(ErrorCode.WRITE_CONFLICT, "reads", sawNull.stage(insert("b"))::commit);
    }

    private Transaction increment() {
        Transaction transaction = begin();
        int tries = (Integer) transaction.query(TRIES_OF_A).getFirst().get("tries");
        return transaction.stage(request("update Task set { tries: %d } where name = \"a\"".formatted(tries + 1)));
    }

    private Transaction begin() {
        return graph.begin(WriteOptions.DEFAULT);
    }

    private static QueryRequest insert(String name) {
        return request("insert Task { name: \"%s\" }".formatted(name));
    }
}
