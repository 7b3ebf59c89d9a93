package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Proxy;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The test writes, and other processes read what it changed. */
@Timeout(120)
class ChangeCommandsTest {
    @TempDir
    Path folder;

    private Omnigraph cli;
    private Graph graph;

    @BeforeEach
    void twoNodes() {
        cli = new Omnigraph(folder);
        graph = Graph.create(
                folder.resolve("g.omni"),
                "node A { name: String @key  n: F32? }  edge E: A -> A { @key(@src, @dst) }",
                GraphOptions.defaults());
        write("main", "insert A { name: 'a', n: 0.99 } insert A { name: 'b' }");
    }

    @AfterEach
    void close() {
        graph.close();
    }

    @Test
    void diffsFollowTheirPagesAndPrintTextAsText() throws Exception {
        graph.branches().create(WriteOptions.DEFAULT, "work").await();
        write("work", "delete A where name = 'b'");
        String commit = write(
                "work",
                "update A set { n: 2 } where name = 'a' insert A { name: 'c\\nd' } insert E { from: 'a', to: 'a' }");

        List<String> lines = cli.run("branch", "diff", "work", "--limit", 1, "--target", "g.omni")
                .ok()
                .lines()
                .toList();
        JsonNode body = cli.run(
                        "commit", "changes", commit, "--limit", 1, "--kind", "node", "--json", "--target", "g.omni")
                .json();
        var refused = cli.run("diff", "--from", "nowhere", "--to", "work", "--json", "--target", "g.omni");

        assertThat(lines)
                .hasSize(4)
                .startsWith("update A a  n: 0.99 -> 2.0", "delete A b  name: \"b\"", "insert A c\\nd  name: \"c\\nd\"");
        assertThat(lines.getLast()).startsWith("insert E ").endsWith(" (a to a)");
        assertThat(body.get("changes").findValuesAsText("op")).containsExactly("update", "insert");
        assertThat(body.has("next_page_token")).isFalse();
        assertThat(refused.exitCode()).isOne();
        assertThat(refused.json().get("code").asText()).isEqualTo("not_found");
    }

    @Test
    void aBaselineIsSavedAndItsFeedIsPolledToTheHeadAndFollowed() throws Exception {
        String cursor = cli.run("changes", "baseline", "--out", "base.jsonl", "--target", "g.omni")
                .ok()
                .strip()
                .replace("cursor ", "");
        assertThat(Files.readAllLines(folder.resolve("base.jsonl")))
                .hasSize(2)
                .allMatch(line -> line.contains("\"data\""));
        for (int i = 0; i < 130; i++) {
            write("main", "insert A { name: 'x%d' } insert A { name: 'y%1$d' }".formatted(i));
        }

        JsonNode poll = cli.run("changes", "poll", "--cursor", cursor, "--limit", 3, "--json", "--target", "g.omni")
                .json();

        assertThat(poll.get("blocks"))
                .hasSize(130)
                .allMatch(block -> block.get("changes").size() == 2);
        assertThat(poll.get("caught_up").asBoolean()).isTrue();
        try (var follower = cli.start(
                "changes", "poll", "--follow", "--cursor", poll.get("cursor").asText(), "--target", "g.omni")) {
            follower.linesThrough("cursor ");
            String commit = write("main", "insert A { name: 'live' }");
            List<String> lines = follower.linesThrough("insert A live");
            assertThat(lines).hasSize(2).first().asString().startsWith("commit " + commit);
        }
    }

    @Test
    void aLiveFeedGoesOnAtAnotherReplicaWhenItsServerStops() throws Exception {
        try (var first = cli.serve("g.omni", "--unauthenticated");
                var second = cli.serve("g.omni", "--unauthenticated");
                BufferedReader events = subscribe(first, "")) {
            field(events, "id");
            field(events, "data");
            write("main", "insert A { name: 'seen' }");
            String lastId = field(events, "id");
            assertThat(field(events, "data")).contains("\"id\":\"seen\"");

            first.stop().ok();
            assertThat(field(events, "data")).isEqualTo("{\"reason\":\"shutdown\"}");
            write("main", "insert A { name: 'missed' }");

            try (BufferedReader resumed = subscribe(second, lastId)) {
                assertThat(field(resumed, "data")).contains("\"id\":\"missed\"");
            }
        }
    }

    private String write(String branch, String statements) {
        var request = QueryRequest.of("query q() { " + statements.replace('\'', '"') + " }");
        return graph.mutate(WriteOptions.DEFAULT.withBranch(branch), request)
                .commit()
                .id();
    }

    private static BufferedReader subscribe(Omnigraph.Server server, String lastId) throws IOException {
        URLConnection connection = server.url("/graphs/g/changes").toURL().openConnection(Proxy.NO_PROXY);
        connection.setRequestProperty("Accept", "text/event-stream");
        connection.setRequestProperty("Last-Event-ID", lastId);
        return new BufferedReader(new InputStreamReader(connection.getInputStream(), StandardCharsets.UTF_8));
    }

    private static String field(BufferedReader events, String name) {
        String start = name + ": ";
        return events.lines()
                .filter(line -> line.startsWith(start))
                .findFirst()
                .orElseThrow()
                .substring(start.length());
    }
}
