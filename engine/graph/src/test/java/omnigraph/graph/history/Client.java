package omnigraph.graph.history;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.QueryRequest;
import omnigraph.graph.Snapshot;
import omnigraph.graph.Transaction;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;

/** Makes random calls, one after another, and notes what it is told. */
final class Client {
    private static final int CALLS = 60;
    private static final int BADGES = 6;
    private static final int UPKEEP_BYTES = 16 << 10;

    private final Graph graph;
    private final Random random;
    private final List<Call> calls = new ArrayList<>();
    private long start;

    /** {@code swaps} allows the one step that invites write skew. */
    record Plan(long seed, int clientsPerHandle, boolean swaps) {}

    private Client(Graph graph, long seed) {
        this.graph = graph;
        this.random = new Random(seed);
    }

    /** Low limits, so that folds and checkpoints take slots too. */
    static GraphOptions options(WriteMode mode) {
        return GraphOptions.defaults().withWriteMode(mode).withUpkeep(UPKEEP_BYTES, UPKEEP_BYTES);
    }

    /** Runs clients at once, each on a thread of its own. */
    static List<Call> run(List<Graph> handles, Plan plan) {
        Random seeds = new Random(plan.seed());
        var running = IntStream.range(0, handles.size() * plan.clientsPerHandle())
                .mapToObj(i -> new Client(handles.get(i % handles.size()), seeds.nextLong()))
                .map(client ->
                        CompletableFuture.supplyAsync(() -> client.run(plan.swaps()), Thread.ofPlatform()::start))
                .toList();
        return running.stream().flatMap(client -> client.join().stream()).toList();
    }

    /** Arguments: the graph, the mode, a seed, the file for the calls. Says when it is ready, and waits for a line. */
    public static void main(String[] arguments) throws IOException {
        WriteMode mode = WriteMode.valueOf(arguments[1]);
        try (Graph graph = Graph.open(Path.of(arguments[0]), options(mode));
                var out = new ObjectOutputStream(Files.newOutputStream(Path.of(arguments[3])))) {
            Office.of(graph.snapshot());
            IO.println("ready");
            IO.readln();
            Plan plan = new Plan(Long.parseLong(arguments[2]), 3, mode != WriteMode.OPTIMISTIC);
            out.writeObject(run(List.of(graph), plan).toArray(Call[]::new));
        }
    }

    private List<Call> run(boolean swaps) {
        for (int i = 0; i < CALLS; i++) {
            long person = random.nextInt(Office.PEOPLE);
            long other = (person + random.nextInt(1, Office.PEOPLE)) % Office.PEOPLE;
            start = System.nanoTime();
            switch (random.nextInt(swaps ? 10 : 8)) {
                case 0 -> read(graph.snapshot());
                case 1 -> guardedIncrement(person);
                case 2 -> conditionalIncrement(person);
                case 3 -> takeBadge(person, random.nextInt(BADGES));
                case 4, 5 -> followOrUnfollow(person, other);
                case 6, 7 -> transfer(person, other);
                default -> swap(person, other);
            }
        }
        return calls;
    }

    private Office read(Snapshot snapshot) {
        Office seen = Office.of(snapshot);
        note(new Step.Read(seen), () -> null);
        return seen;
    }

    private void transfer(long from, long to) {
        try (Transaction transaction = graph.begin(WriteOptions.DEFAULT)) {
            long fromBalance = (Long) value(transaction, from, "balance");
            long toBalance = (Long) value(transaction, to, "balance");
            transaction.stage(set(from, "balance", fromBalance - 1)).stage(set(to, "balance", toBalance + 1));
            note(
                    new Step.Transfer(from, fromBalance, to, toBalance),
                    () -> transaction.commit().commit());
        }
    }

    private void swap(long person, long colleague) {
        try (Transaction transaction = graph.begin(WriteOptions.DEFAULT)) {
            boolean onCall = (Boolean) value(transaction, colleague, "onCall");
            transaction.stage(set(person, "onCall", !onCall));
            note(
                    new Step.Swap(person, colleague, onCall),
                    () -> transaction.commit().commit());
        }
    }

    private void guardedIncrement(long person) {
        long balance = read(graph.snapshot()).get(person).balance();
        mutate(
                new Step.GuardedIncrement(person, balance),
                query("update Person set { balance: %d } where number = %d and balance = %d"
                        .formatted(balance + 1, person, balance)));
    }

    private void conditionalIncrement(long person) {
        Snapshot snapshot = graph.snapshot();
        long balance = read(snapshot).get(person).balance();
        WriteOptions ifUnmoved =
                WriteOptions.DEFAULT.withExpectedHead(snapshot.commit().id());
        note(
                new Step.ConditionalIncrement(person, balance, snapshot.commit().generation()),
                () -> graph.mutate(ifUnmoved, set(person, "balance", balance + 1))
                        .commit());
    }

    private void takeBadge(long person, long badge) {
        mutate(new Step.TakeBadge(person, badge), set(person, "badge", badge));
    }

    private void followOrUnfollow(long person, long other) {
        if (random.nextInt(3) == 0) {
            mutate(new Step.Unfollow(person), query("delete Follows where from = \"%d\"".formatted(person)));
        } else {
            mutate(
                    new Step.Follow(person),
                    query("insert Follows { from: \"%d\", to: \"%d\" }".formatted(person, other)));
        }
    }

    private void mutate(Step step, QueryRequest mutation) {
        note(step, () -> graph.mutate(WriteOptions.DEFAULT, mutation).commit());
    }

    private void note(Step step, Supplier<Commit> call) {
        try {
            Commit commit = call.get();
            calls.add(new Call(step, start, System.nanoTime(), commit == null ? null : commit.id(), null));
        } catch (GraphException refusal) {
            calls.add(new Call(step, start, System.nanoTime(), null, refusal.code()));
        }
        start = System.nanoTime();
    }

    private static Object value(Transaction transaction, long person, String property) {
        return transaction
                .query(query(
                        "match { $p: Person { number: %d } } return { $p.%s as value }".formatted(person, property)))
                .getFirst()
                .get("value");
    }

    private static QueryRequest set(long person, String property, Object value) {
        return query("update Person set { %s: %s } where number = %d".formatted(property, value, person));
    }

    private static QueryRequest query(String body) {
        return QueryRequest.of("query q() { " + body + " }");
    }
}
