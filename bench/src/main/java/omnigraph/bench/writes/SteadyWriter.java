package omnigraph.bench.writes;

import static omnigraph.bench.JsonRoute.json;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import omnigraph.bench.Contender;
import omnigraph.bench.JsonRoute;
import omnigraph.bench.Sample;
import omnigraph.bench.reads.LinkGraph;

/** Readers, beside 100 commits a second. {@code mutations} gives the body of each, from its number. */
public record SteadyWriter(JsonRoute mutate, IntFunction<Map<String, Object>> mutations, Contender readers)
        implements Contender {
    private static final Duration PERIOD = Duration.ofMillis(10);
    private static final String LINK = """
            query link($a: String, $b: String) { insert Links { from: $a, to: $b, weight: 0.5, clicks: 1, kind: "body" } }""";
    static final String RETITLE =
            "query retitle($slug: String, $title: String) { update Page set { title: $title } where slug = $slug }";

    @Override
    public Sample measure(Duration length) throws IOException, InterruptedException {
        try (var senders = Executors.newVirtualThreadPerTaskExecutor()) {
            var commits = new ArrayList<Future<String>>();
            for (int turn = 0; turn < length.dividedBy(PERIOD); turn++) {
                String body = json(mutations.apply(turn));
                Duration due = PERIOD.multipliedBy(turn);
                // Each commit starts on time, whether or not the one before has been answered.
                commits.add(senders.submit(() -> {
                    Thread.sleep(due);
                    return commit(body);
                }));
            }
            Sample reads = readers.measure(length);
            for (Future<String> commit : commits) {
                commit.get();
            }
            return reads;
        } catch (ExecutionException failed) {
            throw new IOException(failed.getCause());
        }
    }

    private String commit(String body) throws IOException, InterruptedException {
        return mutate.post(body).requiredAt("/commit/graph_commit_id").asText();
    }

    /** In turn a new link, a changed page and a new page. */
    static IntFunction<Map<String, Object>> toLinkGraph(int pages) {
        return turn -> switch (turn % 3) {
            case 0 -> Map.of("query", LINK, "params", Map.of("a", anyPage(pages), "b", anyPage(pages)));
            case 1 -> Map.of("query", RETITLE, "params", Map.of("slug", anyPage(pages), "title", NewPage.slug()));
            default -> Map.of("query", NewPage.GQ, "params", NewPage.parameters());
        };
    }

    private static String anyPage(int pages) {
        return LinkGraph.slug(ThreadLocalRandom.current().nextInt(pages));
    }
}
