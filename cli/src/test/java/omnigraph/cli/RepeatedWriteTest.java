package omnigraph.cli;

import static java.util.stream.Collectors.joining;
import static omnigraph.cli.Omnigraph.JSON;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import omnigraph.cli.Omnigraph.Result;
import omnigraph.cli.Omnigraph.Server;
import org.junit.jupiter.api.Test;

/** Idempotency keys and conditions hold across lost connections, processes and kills. */
class RepeatedWriteTest extends SharedGraphFixture {

    @Test
    void aWriteWhoseAnswerWasCutOffIsRepeatedAnywhereAndAppliedOnce() throws Exception {
        List<Call> calls = List.of(
                issue("a").keyed("one"),
                transaction(1).keyed("two"),
                Call.of("load", Map.of("data", records(1))).keyed("three"),
                new Call("load/ndjson", records(1), "ann", "four"));
        var answers = new ArrayList<String>();
        try (Server first = serve("queued");
                Server second = serve("queued")) {
            for (Call call : calls) {
                try (Socket _ = call.start(first)) {
                    awaitReceipts(second, answers.size() + 1);
                }
                String landed = head(second);
                answers.add(call.ok(second));
                assertThat(commitOf(answers.getLast()).get("graph_commit_id").asText())
                        .isEqualTo(landed);
                assertThat(call.ok(first)).isEqualTo(answers.getLast());
            }
        }
        try (Server restarted = serve("queued")) {
            for (int i = 0; i < calls.size(); i++) {
                assertThat(calls.get(i).ok(restarted)).isEqualTo(answers.get(i));
            }
            assertThat(receipts(restarted)).isEqualTo(calls.size());

            for (Call call : calls) {
                assertThat(commitOf(call.by("bob").ok(restarted))
                                .get("actor_id")
                                .asText())
                        .isEqualTo("bob");
            }
            assertThat(receipts(restarted)).isEqualTo(2 * calls.size());
        }
    }

    @Test
    void largeWritesAndTheirKeysOutliveAKill() throws Exception {
        // The load is too large for an overlay, so it goes to data files. The transaction is one long entry of the log.
        List<Call> calls = List.of(
                new Call("load/ndjson", records(5_000), "ann", "load"),
                transaction(5_000).keyed("transaction"));
        var answers = new ArrayList<String>();
        try (Server server = serve("queued")) {
            for (Call call : calls) {
                answers.add(call.ok(server));
            }
            server.kill();
        }
        try (Server restarted = serve("queued")) {
            assertThat(receipts(restarted)).isEqualTo(10_000);
            for (int i = 0; i < calls.size(); i++) {
                assertThat(calls.get(i).ok(restarted)).isEqualTo(answers.get(i));
            }
            assertThat(receipts(restarted)).isEqualTo(10_000);
        }
    }

    @Test
    void commandsShareKeysAndConditionsWithAServer() throws Exception {
        try (Server server = serve("queued")) {
            String answer = issue("a").keyed("shared").ok(server);
            Result repeat = issueByCommand("a", "--as", "ann", "--idempotency-key", "shared");
            assertThat(JSON.readTree(repeat.ok())).isEqualTo(JSON.readTree(answer));
            assertThat(refusal(issue("b").keyed("shared").send(server))).isEqualTo("idempotency_conflict");

            String seen = head(server);
            List<String> seats = List.of("b", "c");
            List<Result> race;
            try (var first =
                            startIssuing(seats.getFirst(), "--if-commit", seen, "--idempotency-key", seats.getFirst());
                    var second =
                            startIssuing(seats.getLast(), "--if-commit", seen, "--idempotency-key", seats.getLast())) {
                race = List.of(first.finish(), second.finish());
            }
            assertThat(race).extracting(Result::exitCode).containsExactlyInAnyOrder(0, 4);
            int winner = race.getFirst().exitCode() == 0 ? 0 : 1;
            assertThat(race.get(1 - winner)
                            .json()
                            .at("/precondition_failure/actual")
                            .asText())
                    .isEqualTo(head(server));

            // Its own commit has moved the head, which must not refuse the repeat.
            String won = seats.get(winner);
            assertThat(issueByCommand(won, "--if-commit", seen, "--idempotency-key", won)
                            .ok())
                    .isEqualTo(race.get(winner).out());
            assertThat(receipts(server)).isEqualTo(2);
        }
    }

    private static Call transaction(int receipts) throws IOException {
        var mutations = IntStream.range(0, receipts)
                .mapToObj(i -> Map.of("params", Map.of("seat", "s" + i)))
                .toList();
        return Call.of("transaction", Map.of("query", ISSUE, "mutations", mutations));
    }

    private static String records(int receipts) {
        return IntStream.range(0, receipts)
                .mapToObj("{\"type\":\"Receipt\",\"data\":{\"seat\":\"%01000d\"}}\n"::formatted)
                .collect(joining());
    }

    private static JsonNode commitOf(String answer) throws IOException {
        return JSON.readTree(answer).get("commit");
    }

    private static void awaitReceipts(Server server, int count) throws IOException, InterruptedException {
        while (receipts(server) < count) {
            Thread.sleep(10);
        }
    }
}
