package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import omnigraph.graph.changes.DiffPage;
import omnigraph.graph.changes.EntityChange;
import omnigraph.graph.changes.PageRequest;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteOptions;

/** A graph of items and links, and short ways to change and compare it. */
abstract class ChangesFixture extends GraphFixture {
    static final String SCHEMA = """
            edge Link: Item -> Item { w: I32? }
            node Item { name: String @key  n: I32? }
            node Tag { name: String @key }
            """;

    static WriteOptions on(String branch) {
        return WriteOptions.DEFAULT.withBranch(branch);
    }

    Commit write(String branch, String statements) {
        return graph.mutate(on(branch), request(statements.replace('\'', '"'))).commit();
    }

    Commit load(String branch, LoadMode mode, String jsonl) {
        return graph.load(
                        on(branch),
                        mode,
                        new ByteArrayInputStream(jsonl.replace('\'', '"').getBytes(UTF_8)))
                .commit();
    }

    Commit migrate(String branch, String schema) {
        return graph.applySchema(on(branch), schema, DataLoss.ALLOWED).commit();
    }

    void fork(String from, String name) {
        graph.branches().create(on(from), name).await();
    }

    /** Their ids are not in the order of their numbers. */
    static String items(int from, int to, IntFunction<Integer> n) {
        return IntStream.range(from, to)
                .mapToObj(i -> "{'type':'Item','data':{'name':'i%d','n':%s}}\n".formatted(i, n.apply(i)))
                .collect(Collectors.joining());
    }

    static List<EntityChange> allPages(PageRequest first, Function<PageRequest, DiffPage> read) {
        List<EntityChange> changes = new ArrayList<>();
        String token = null;
        do {
            DiffPage page = read.apply(first.withToken(token));
            changes.addAll(page.changes());
            token = page.nextPageToken();
        } while (token != null);
        return changes;
    }

    static List<String> brief(List<EntityChange> changes) {
        return changes.stream()
                .map(change -> change.op().word() + " " + change.id())
                .toList();
    }
}
