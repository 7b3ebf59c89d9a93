package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.graph.changes.Baseline;
import omnigraph.graph.changes.ChangeFilter;
import omnigraph.graph.changes.EntityChange;
import omnigraph.graph.changes.FeedBlock;
import omnigraph.graph.changes.FeedPage;
import omnigraph.graph.changes.FeedRequest;
import omnigraph.graph.changes.FeedStart;
import omnigraph.graph.changes.Image;
import omnigraph.graph.changes.PageRequest;
import omnigraph.graph.changes.PageSize;
import omnigraph.graph.changes.SchemaStep;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.reclaim.CleanupOptions;
import omnigraph.graph.state.Commit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeedTest extends ChangesFixture {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final FeedRequest MAIN = FeedRequest.of("main", FeedStart.BEGINNING);

    @BeforeEach
    void empty() {
        create(SCHEMA, GraphOptions.defaults().withUpkeep(32 << 10, 64 << 10));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void replayingTheFeedOverABaselineRebuildsTheHead(int seed) throws IOException {
        Random random = new Random(seed);
        load("main", LoadMode.APPEND, items(0, 900, i -> i % 7));
        List<Consumer> consumers = new ArrayList<>(List.of(new Consumer("main")));
        Graph replica = open(GraphOptions.defaults());

        for (int step = 0; step < 60; step++) {
            Consumer consumer = consumers.get(random.nextInt(consumers.size()));
            String branch = consumer.branch;
            int item = random.nextInt(1000);
            int n = random.nextInt(7);
            switch (random.nextInt(9)) {
                case 0 -> load(branch, LoadMode.MERGE, items(item, item + random.nextInt(1, 700), i -> (i + n) % 2));
                case 1 -> write(branch, "delete Item where n = " + n);
                case 2 -> write(branch, "update Item set { n: %d } where name = 'i%d'".formatted(n, item));
                case 3 -> graph.fold();
                case 4 -> {
                    fork(branch, "b" + step);
                    consumers.add(new Consumer("b" + step));
                }
                case 5 -> consumer.catchUp(random.nextBoolean() ? graph : replica, random.nextInt(20, 400));
                default ->
                    write(
                            branch,
                            "insert Item { name: 'i%d', n: %d } insert Link { from: 'i%1$d', to: 'i%1$d', w: %2$d }"
                                    .formatted(item, n));
            }
        }
        reopen(GraphOptions.defaults());
        for (Consumer consumer : consumers) {
            consumer.catchUp(graph, 150);
            Consumer fromNothing = new Consumer(consumer.branch);
            fromNothing.entities.clear();
            fromNothing.next = FeedStart.BEGINNING;
            fromNothing.catchUp(graph, 1000);
        }
    }

    @Test
    void aPollTakesSoManyCommitsUpToTheHeadThatItSaw() {
        String now = poll(MAIN.from(FeedStart.NOW)).cursor();
        for (int i = 0; i < 130; i++) {
            write("main", "insert Item { name: 'i%d' }".formatted(i));
        }
        FeedPage full = poll(MAIN.from(FeedStart.cursor(now)));
        assertThat(full.blocks()).hasSize(128);
        assertThat(full.caughtUp()).isFalse();

        FeedPage part = poll(MAIN.from(full.next()).withSize(PageSize.of(1)));
        Commit later = write("main", "insert Tag { name: 'later' }");
        FeedPage rest = poll(MAIN.from(part.next()));

        assertThat(part.cursor()).isNull();
        assertThat(List.of(part, rest)).allMatch(page -> page.blocks().size() == 1);
        assertThat(rest.caughtUp()).isTrue();
        assertThat(poll(MAIN.from(FeedStart.after(later.parent()))).blocks())
                .extracting(FeedBlock::cause)
                .containsExactly(later);
    }

    @Test
    void aCursorIsBoundToItsGraphItsBranchAndItsFilters(@TempDir Path elsewhere) {
        write("main", "insert Item { name: 'a' } insert Item { name: 'b' }");
        FeedRequest tags = MAIN.withFilter(ChangeFilter.of(List.of(), List.of("Tag"), List.of()));
        assertThat(poll(tags).blocks())
                .singleElement()
                .matches(block -> block.changes().isEmpty());
        String token = poll(MAIN.withSize(PageSize.of(1))).nextPageToken();
        fork("main", "work");
        FeedRequest work = FeedRequest.of("work", FeedStart.NOW);
        FeedStart earlierLife = poll(work).next();
        graph.branches().delete(on("work")).await();
        fork("main", "work");

        rejected("other filters", MAIN.from(poll(tags).next()));
        rejected("a page token", MAIN.from(FeedStart.cursor(token)));
        rejected("this is not a cursor", MAIN.from(FeedStart.cursor("c.main")));
        rejected("earlier one of this name", work.from(earlierLife));
        try (Graph other = Graph.create(elsewhere, SCHEMA, GraphOptions.defaults())) {
            rejected("another graph", MAIN.from(other.changes().poll(MAIN).next()));
        }
        String foreign = write("work", "insert Tag { name: 't' }").id();
        refused(ErrorCode.NOT_FOUND, "not found", () -> poll(MAIN.from(FeedStart.after(foreign))));
    }

    @Test
    void aConsumerIsToldOfASchemaChangeAndCanGoOn() {
        write("main", "insert Item { name: 'a', n: 1 } insert Tag { name: 't' }");
        migrate("main", "// Only a comment.\n" + SCHEMA);
        migrate("main", "node Item { name: String @key  m: I32? @rename_from(\"n\") }");
        write("main", "update Item set { m: 2 } where name = 'a'");

        FeedPage before = poll(MAIN);
        assertThat(before.blocks()).hasSize(2);
        assertThat(before.caughtUp()).isFalse();
        refused(ErrorCode.DIFF_REFUSED, "cross_schema", () -> poll(MAIN.from(before.next())));

        List<FeedBlock> blocks =
                poll(MAIN.from(before.next()).crossingSchemas()).blocks();
        SchemaStep.Rename rename = blocks.getFirst().schema().renames().getFirst();
        assertThat(List.of(rename.type().name(), rename.from(), rename.property()))
                .containsExactly("Item", "n", "m");
        assertThat(brief(blocks.getFirst().changes())).containsExactly("delete t");
        assertThat(blocks.getLast().changes().getFirst().before().properties()).containsEntry("m", 1);
    }

    @Test
    void aWaiterWakesOnlyForItsBranchWhoeverWritesIt() {
        fork("main", "work");
        Graph other = open(GraphOptions.defaults());
        String cursor = poll(MAIN).cursor();
        CompletableFuture<Void> onMain = graph.changes().whenMoved("main", cursor);
        CompletableFuture<Void> onWork = graph.changes()
                .whenMoved("work", poll(FeedRequest.of("work", FeedStart.NOW)).cursor());

        mutate(other, "insert Tag { name: \"t\" }");
        onMain.join();
        assertThat(onWork).isNotDone();
        assertThat(graph.changes().whenMoved("main", cursor)).isDone();

        graph.branches().delete(on("work")).await();
        onWork.join();
        CompletableFuture<Void> atClose =
                other.changes().whenMoved("main", poll(MAIN).cursor());
        other.close();
        atClose.join();
    }

    @Test
    void reclaimedHistoryIsAGapAfterTheBlocksThatCanBeRead() throws IOException {
        List<Commit> commits = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            commits.add(write("main", "insert Item { name: 'i%d' }".formatted(i)));
            if (i < 2) {
                // Their heads are retained, which leaves a hole in the history of main.
                fork("main", "b" + i);
            }
        }
        FeedStart atFirst = poll(MAIN.from(FeedStart.after(commits.getFirst().parent()))
                        .withSize(PageSize.of(1)))
                .next();
        Consumer current = new Consumer("main");

        graph.maintenance()
                .cleanup(CleanupOptions.keeping(1).withGrace(Duration.ZERO).confirmed());

        FeedPage readable = poll(MAIN.from(atFirst));
        assertThat(readable.blocks()).extracting(FeedBlock::cause).containsExactly(commits.get(1));
        assertThat(readable.caughtUp()).isFalse();
        var gap = (ErrorDetail.FeedGap)
                refused(ErrorCode.CHANGE_FEED_GAP, "baseline", () -> poll(MAIN.from(readable.next())))
                        .detail();
        assertThat(gap.cursor()).isEqualTo(readable.cursor());
        assertThat(commits.subList(2, 8)).extracting(Commit::id).contains(gap.firstUnreadableCommitId());
        String removed = commits.get(3).id();
        refused(ErrorCode.CHANGE_FEED_GAP, "baseline", () -> poll(MAIN));
        refused(ErrorCode.CHANGE_FEED_GAP, removed, () -> poll(MAIN.from(FeedStart.after(removed))));
        refused(ErrorCode.NOT_RETAINED, removed, () -> graph.changes().diff(removed, "main", PageRequest.FIRST));
        assertThat(graph.changes().diff("b0", "main", PageRequest.FIRST).changes())
                .hasSize(7);

        write("main", "update Item set { n: 1 } where name = 'i3'");
        current.catchUp(graph, 10);
    }

    private FeedPage poll(FeedRequest request) {
        return graph.changes().poll(request);
    }

    private void rejected(String why, FeedRequest request) {
        assertThat(refused(ErrorCode.INVALID_INPUT, why, () -> poll(request)))
                .hasMessageStartingWith("change cursor rejected:");
    }

    /** Keeps each entity's number, and checks that every change starts from what it has. */
    private final class Consumer {
        final String branch;
        final Map<String, String> entities = new HashMap<>();
        FeedStart next;

        Consumer(String branch) throws IOException {
            this.branch = branch;
            var records = new ByteArrayOutputStream();
            try (Baseline baseline = graph.changes().baseline(branch, ChangeFilter.ALL)) {
                baseline.writeTo(records);
                next = FeedStart.cursor(baseline.cursor());
            }
            for (JsonNode record : JSON.readerFor(JsonNode.class)
                    .<JsonNode>readValues(records.toByteArray())
                    .readAll()) {
                entities.put(
                        record.get("id").asText(),
                        record.at(record.has("edge") ? "/data/w" : "/data/n").asText("null"));
            }
        }

        void catchUp(Graph source, int limit) throws IOException {
            FeedPage page;
            do {
                page = source.changes().poll(FeedRequest.of(branch, next).withSize(PageSize.of(limit)));
                page.blocks().forEach(block -> block.changes().forEach(this::apply));
                next = page.next();
            } while (!page.caughtUp());
            assertThat(entities).isEqualTo(new Consumer(branch).entities);
        }

        private void apply(EntityChange change) {
            String after = number(change.after());
            String had = after == null ? entities.remove(change.id()) : entities.put(change.id(), after);
            assertThat(had).isEqualTo(number(change.before())).isNotEqualTo(after);
        }

        private static String number(Image image) {
            return image == null
                    ? null
                    : String.valueOf(image.properties().get(image.type().name().equals("Link") ? "w" : "n"));
        }
    }
}
