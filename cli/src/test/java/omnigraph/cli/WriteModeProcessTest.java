package omnigraph.cli;

import static omnigraph.cli.Omnigraph.JSON;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import omnigraph.cli.Omnigraph.Server;
import omnigraph.storage.log.CommitLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The write modes, between processes. */
class WriteModeProcessTest extends SharedGraphFixture {
    private static final int WRITERS = 4, TURNS = 10;

    @ParameterizedTest
    @ValueSource(strings = {"queued", "single", "optimistic"})
    void twoServersLoseNoUpdateBreakNoRuleAndApplyAKeyOnce(String mode) throws Exception {
        try (Server first = serve(mode);
                Server second = serve(mode)) {
            Call.mutation("query q() { insert Seat { code: \"till\", sold: 0 } }", Map.of())
                    .ok(first);
            var writers = new ArrayList<Callable<Integer>>();
            for (int i = 0; i < WRITERS; i++) {
                boolean toFirst = i % 2 == 0 || mode.equals("single");
                Server writing = toFirst ? first : second, reading = toFirst ? second : first;
                String name = "w" + i;
                writers.add(() -> compete(reading, writing, name));
            }
            int seated = 0;
            try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
                for (Future<Integer> writer : threads.invokeAll(writers)) {
                    seated += writer.get();
                }
            }
            assertThat(seated).isEqualTo(TURNS);
            for (Server server : List.of(first, second)) {
                assertThat(sold(server)).isEqualTo(WRITERS * TURNS);
                assertThat(receipts(server)).isEqualTo(TURNS);
                assertThat(number(server, "match { $s: Seat } return { count($s) as n }"))
                        .isEqualTo(TURNS + 1);
            }
        }
    }

    @Test
    void aSingleWriterShutsOutRivalsUntilItIsKilled() throws Exception {
        Call early = issue("a").keyed("early"), late = issue("b").keyed("late");
        try (Server holder = serve("single");
                Server standby = serve("single");
                Server queued = serve("queued")) {
            String answer = early.ok(holder);
            for (Server rival : List.of(standby, queued)) {
                assertThat(refusal(late.send(rival))).isEqualTo("writer_busy");
                assertThat(early.ok(rival)).isEqualTo(answer);
                assertThat(receipts(rival)).isEqualTo(1);
            }
            var command = issueByCommand("c");
            assertThat(command.exitCode()).as(command.err()).isEqualTo(75);

            holder.kill();
            late.ok(standby);
            assertThat(refusal(issue("c").send(queued))).isEqualTo("writer_busy");

            standby.kill();
            issue("c").ok(queued);
            assertThat(receipts(queued)).isEqualTo(3);
        }
    }

    /** This process stalls with the log's lock, as a rival on a slow disk would. */
    @Test
    void readsAnswerWhileAWriteIsStuck() throws Exception {
        var locked = new CompletableFuture<Boolean>();
        var released = new CompletableFuture<Boolean>();
        try (Server server = serve("queued");
                CommitLog log = CommitLog.local(folder.resolve("hall.omni"));
                var threads = Executors.newCachedThreadPool()) {
            issue("a").ok(server);
            Future<Boolean> rival =
                    threads.submit(() -> log.holdingOffRivals(() -> locked.complete(true) && released.join()));
            locked.join();
            Future<String> stuck = threads.submit(() -> issue("b").ok(server));
            try {
                for (int i = 0; i < 30; i++) {
                    // Each is a new query, so that it needs a worker as well as an event loop.
                    assertThat(number(server, "match { $r%d: Receipt } return { count($r%<d) as n }".formatted(i)))
                            .isEqualTo(1);
                }
                assertThat(stuck).isNotDone();
            } finally {
                released.complete(true);
            }
            rival.get();
            stuck.get();
            assertThat(receipts(server)).isEqualTo(2);
        }
    }

    /** Each turn adds one to a counter, repeats a write that all share, and asks for a seat. Returns the seats won. */
    private static int compete(Server reading, Server server, String name) throws IOException, InterruptedException {
        String count = """
                query q($seen: I32, $next: I32) {
                  update Seat set { sold: $next } where code = "till" and sold = $seen
                }""";
        String seat = "query q($code: String, $holder: String) { insert Seat { code: $code, holder: $holder } }";
        int won = 0;
        for (int turn = 0; turn < TURNS; turn++) {
            for (boolean counted = false; !counted; ) {
                int seen = sold(reading);
                var reply = decided(Call.mutation(count, Map.of("seen", seen, "next", seen + 1)), server);
                if (reply.statusCode() == 200) {
                    counted = JSON.readTree(reply.body()).get("affected_nodes").asInt() == 1;
                } else {
                    assertThat(refusal(reply)).isEqualTo("write_conflict");
                }
            }
            assertThat(decided(issue("shared").keyed("turn " + turn), server).statusCode())
                    .isEqualTo(200);
            var reply = decided(Call.mutation(seat, Map.of("code", name + turn, "holder", "h" + turn)), server);
            if (reply.statusCode() == 200) {
                won++;
            } else {
                assertThat(refusal(reply)).isIn("bad_request", "write_conflict");
            }
        }
        return won;
    }

    /** Sends it again for as long as rivals use up its rebase budget. */
    private static HttpResponse<String> decided(Call call, Server server) throws IOException, InterruptedException {
        HttpResponse<String> reply;
        do {
            reply = call.send(server);
        } while (reply.statusCode() != 200 && refusal(reply).equals("rebase_exhausted"));
        return reply;
    }

    private static int sold(Server server) throws IOException, InterruptedException {
        return number(server, "match { $s: Seat { code: \"till\" } } return { $s.sold as n }");
    }
}
