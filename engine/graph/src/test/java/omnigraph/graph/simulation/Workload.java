package omnigraph.graph.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import omnigraph.graph.Graph;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.Transaction;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.merge.MergeOptions;
import omnigraph.graph.reclaim.CleanupOptions;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.simulation.Model.Item;
import omnigraph.graph.simulation.Model.Link;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteOptions;

/**
 * Makes random actions. If one commits, its effect is the same whichever snapshot it was prepared on, so that the model
 * holds for the optimistic mode too.
 */
final class Workload {
    enum Kind {
        INSERT(3, 14, Workload::insert),
        REFILL(1, 20, Workload::refill),
        UPDATE(2, 10, Workload::update),
        DELETE(1, 10, Workload::delete),
        BATCH(2, 14, Workload::batch),
        TRANSACTION(1, 14, Workload::transaction),
        SMALL_LOAD(2, 30, workload -> workload.load(2)),
        LARGE_LOAD(3, 150, workload -> workload.load(LARGE_LOAD_ROWS)),
        PUT_BLOB(2, 24, Workload::putBlob),
        CLEAR_BLOB(1, 10, Workload::clearBlob),
        SCHEMA(1, 10, Workload::schema),
        BRANCH(2, 10, Workload::branch),
        DELETE_BRANCH(1, 10, Workload::deleteBranch),
        MERGE(3, 60, Workload::merge),
        REVERT(1, 60, Workload::revert),
        OPTIMIZE(1, 200, Workload::optimize),
        CLEANUP(3, 200, Workload::cleanup),
        FOLD(2, 200, Workload::fold);

        private final int weight;

        /** About how many operations it asks of the disk. */
        final int operations;

        @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
        private final Function<Workload, Action> maker;

        Kind(int weight, int operations, Function<Workload, Action> maker) {
            this.weight = weight;
            this.operations = operations;
            this.maker = maker;
        }

        static Kind draw(Random random) {
            return oneOf(
                    Stream.of(values())
                            .flatMap(kind -> Collections.nCopies(kind.weight, kind).stream())
                            .toList(),
                    random);
        }
    }

    /** How many items the small writes choose among. */
    private static final int NAMES = 6;

    /** Enough to pass the limit of an overlay, and go straight to Lance. */
    private static final int LARGE_LOAD_ROWS = 30;

    /** Enough to be written in several pieces. */
    private static final int LARGE_BLOB_BYTES = 80_000;

    private static final MergeOptions SOURCE_WINS = MergeOptions.DEFAULT.withPrefer(MergeOptions.Side.SOURCE);

    private static final String INSERT_ITEM = """
            query item($name: String, $value: I64, $file: Blob?) {
              insert Item { name: $name, serial: $name, value: $value, file: $file }
            }""";

    private final Random random;

    /** Marks all that the action writes. */
    private final int stamp;

    private final Setting setting;

    /**
     * @param otherBranch the one to create or merge
     * @param recent a commit to revert, or null
     * @param models by id, that of any commit before the one whose effect is wanted
     */
    record Setting(String otherBranch, Commit recent, Function<String, Model> models) {}

    private Workload(Random random, int stamp, Setting setting) {
        this.random = random;
        this.stamp = stamp;
        this.setting = setting;
    }

    static Action make(Kind kind, Random random, int stamp, Setting setting) {
        return kind.maker.apply(new Workload(random, stamp, setting));
    }

    static <T> T oneOf(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Action insert() {
        String name = name();
        byte[] file = random.nextBoolean() ? null : bytes(100);
        return mutation(insertItem(name, file), model -> model.withItem(name, item(file)));
    }

    /** Gives every name an item with a file. */
    private Action refill() {
        byte[] file = bytes(20);
        List<QueryRequest> requests = new ArrayList<>();
        Model inserted = Model.EMPTY;
        for (int i = 0; i < NAMES; i++) {
            requests.add(insertItem("n" + i, file));
            inserted = inserted.withItem("n" + i, item(file));
        }
        Model items = inserted;
        return new Action(
                (graph, options) -> graph.submit(options, requests).await().commit(), model -> model.merge(items));
    }

    private Action update() {
        String name = name();
        return mutation(
                statement("update Item set { value: %d } where name = \"%s\"".formatted(stamp, name)),
                model -> model.change(name, item -> new Item(stamp, item.file())));
    }

    private Action delete() {
        String name = name();
        return mutation(statement("delete Item where name = \"%s\"".formatted(name)), model -> model.withoutItem(name));
    }

    private Action batch() {
        Link link = new Link(name(), "own" + stamp, stamp);
        List<QueryRequest> requests = List.of(
                insertItem(link.from(), null),
                insertItem(link.to(), null),
                statement("insert Link { from: \"%s\", to: \"%s\", label: %d }"
                        .formatted(link.from(), link.to(), stamp)));
        return new Action(
                (graph, options) -> graph.submit(options, requests).await().commit(),
                model -> model.withItem(link.from(), item(null))
                        .withItem(link.to(), item(null))
                        .withLink(link));
    }

    private Action transaction() {
        String name = name();
        return new Action(
                (graph, options) -> {
                    try (Transaction transaction = graph.begin(options)) {
                        transaction.stage(insertItem(name, null));
                        transaction.stage(statement("insert Lot { name: \"%s\", value: %d }".formatted(name, stamp)));
                        transaction.validate();
                        return transaction.commit().commit();
                    }
                },
                model -> model.withItem(name, item(null)).withLot(name, stamp));
    }

    /** Items with links between them, or lots, or both. */
    private Action load(int rows) {
        LoadMode mode = oneOf(List.of(LoadMode.values()), random);
        String prefix = mode == LoadMode.APPEND ? "new" + stamp + "-" : "n";
        int contents = random.nextInt(3);
        StringBuilder jsonl = new StringBuilder();
        Model loaded = Model.EMPTY;
        for (int row = 0; row < rows; row++) {
            String name = prefix + row;
            if (contents != 0) {
                byte[] file = row % 8 == 0 ? bytes(50) : null;
                Link link = new Link(name, prefix + random.nextInt(rows), stamp);
                jsonl.append("""
                        {"type":"Item","data":{"name":"%s","serial":"%s","value":%d,"file":%s}}
                        {"edge":"Link","from":"%s","to":"%s","data":{"label":%d}}
                        """.formatted(
                        name, name, stamp, file == null ? null : '"' + base64(file) + '"', name, link.to(), stamp));
                loaded = loaded.withItem(name, item(file)).withLink(link);
            }
            if (contents != 1) {
                jsonl.append("{\"type\":\"Lot\",\"data\":{\"name\":\"%s\",\"value\":%d}}\n".formatted(name, stamp));
                loaded = loaded.withLot(name, stamp);
            }
        }
        byte[] input = jsonl.toString().getBytes(UTF_8);
        Model records = loaded;
        return new Action(
                (graph, options) -> graph.load(options, mode, new ByteArrayInputStream(input))
                        .commit(),
                // The records give every property, so to update an entity is to replace it.
                model -> mode == LoadMode.OVERWRITE ? model.overwrite(records) : model.merge(records));
    }

    private Action putBlob() {
        String name = name();
        byte[] file = bytes(random.nextInt(4) == 0 ? LARGE_BLOB_BYTES : 2000);
        return new Action(
                (graph, options) -> graph.putBlob(
                                options, Model.fileOf(name), new ByteArrayInputStream(file), null, BlobCondition.ALWAYS)
                        .commit(),
                model -> model.change(name, item -> new Item(item.value(), Model.fingerprint(file))));
    }

    private Action clearBlob() {
        String name = name();
        return new Action(
                (graph, options) -> graph.clearBlob(options, Model.fileOf(name), BlobCondition.ALWAYS)
                        .commit(),
                model -> model.change(name, item -> new Item(item.value(), null)));
    }

    private Action schema() {
        return new Action(
                (graph, options) -> graph.applySchema(options, Model.schema(stamp), DataLoss.ALLOWED)
                        .commit(),
                model -> model.withRevision(stamp));
    }

    private Action branch() {
        return withoutCommit((graph, options) ->
                graph.branches().create(options, setting.otherBranch).await());
    }

    private Action deleteBranch() {
        return withoutCommit(
                (graph, options) -> graph.branches().delete(options).await());
    }

    /** Its effect depends on the parents of its commit, from which the ledger works it out. */
    private Action merge() {
        return new Action(
                (graph, options) -> graph.branches()
                        .merge(options, setting.otherBranch, SOURCE_WINS)
                        .commit(),
                null);
    }

    private Action revert() {
        Commit undone = setting.recent;
        return undone == null
                ? update()
                : new Action(
                        (graph, options) -> graph.commits()
                                .revert(options, undone.id(), SOURCE_WINS)
                                .commit(),
                        model ->
                                model.taking(setting.models.apply(undone.id()), setting.models.apply(undone.parent())));
    }

    private Action optimize() {
        return new Action(
                (graph, options) -> graph.maintenance().optimize(options).commit(), model -> model);
    }

    /** It waits for nobody, so that only the order of the log keeps the graph whole. */
    private Action cleanup() {
        CleanupOptions what = CleanupOptions.keeping(random.nextInt(1, 4))
                .withGrace(Duration.ZERO)
                .withMaxWait(Duration.ZERO)
                .confirmed();
        return withoutCommit((graph, _) -> graph.maintenance().cleanup(what));
    }

    private Action fold() {
        return withoutCommit((graph, _) -> graph.fold());
    }

    private static Action withoutCommit(BiConsumer<Graph, WriteOptions> call) {
        return new Action(
                (graph, options) -> {
                    call.accept(graph, options);
                    return null;
                },
                model -> model);
    }

    private static Action mutation(QueryRequest request, UnaryOperator<Model> effect) {
        return new Action((graph, options) -> graph.mutate(options, request).commit(), effect);
    }

    private static QueryRequest statement(String text) {
        return QueryRequest.of("query m() { " + text + " }");
    }

    private QueryRequest insertItem(String name, byte[] file) {
        return QueryRequest.of(
                INSERT_ITEM,
                file == null
                        ? Map.of("name", name, "value", stamp)
                        : Map.of("name", name, "value", stamp, "file", base64(file)));
    }

    private Item item(byte[] file) {
        return new Item(stamp, file == null ? null : Model.fingerprint(file));
    }

    private String name() {
        return "n" + random.nextInt(NAMES);
    }

    private byte[] bytes(int most) {
        byte[] bytes = new byte[random.nextInt(most / 2, most)];
        random.nextBytes(bytes);
        return bytes;
    }

    private static String base64(byte[] bytes) {
        return "base64:" + Base64.getEncoder().encodeToString(bytes);
    }
}
