package omnigraph.graph;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.state.Head;
import omnigraph.graph.write.WriteMode;
import omnigraph.graph.write.WriteOptions;
import omnigraph.storage.Storage;
import omnigraph.storage.lance.TableStore;
import omnigraph.storage.lance.TableVersion;
import omnigraph.storage.log.CommitLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Other writes land while a large load is being prepared, and again just before it publishes. */
class LoadRaceTest extends GraphFixture {
    private static final String SCHEMA = """
            node Book { isbn: String @key  title: String  slot: I32? @unique  pages: I32? }
            node Shelf { code: String @key }
            edge On: Book -> Shelf @card(1..2)
            """;
    private static final List<String> CONTENT = List.of(
            "match { $b: Book } return { $b.isbn, $b.title, $b.slot as slot, $b.pages }",
            "match { $s: Shelf } return { $s.code }",
            "match { $b $e:on $s } return { $b.isbn, $s.code }");
    private static final int BOOKS = 12;
    private static final int SHELVES = 4;
    private static final int ROUNDS = 40;

    /** Two records make a load large. */
    private static final GraphOptions LOADER = GraphOptions.defaults().withUpkeep(300, 1 << 20);

    // What happens next when the load has written a version, and when it is about to publish.
    private final Deque<Runnable> whenPrepared = new ConcurrentLinkedDeque<>();
    private final Deque<Runnable> whenPublishing = new ConcurrentLinkedDeque<>();

    /** The thread that wrote each of the load's versions. */
    private final List<String> preparers = new CopyOnWriteArrayList<>();

    private Graph loader;

    @ParameterizedTest
    @EnumSource(LoadMode.class)
    void theOutcomeIsThatOfTheLoadRunningLast(LoadMode mode) {
        start(LOADER);
        int landedAfterRivals = 0;
        int refusedByRivals = 0;
        try (Graph serial = Graph.create(root.resolve("serial"), SCHEMA, GraphOptions.defaults())) {
            for (int seed = 0; seed < ROUNDS; seed++) {
                Random random = new Random(31L * seed + mode.name().hashCode());
                String before = shelves() + books(0, BOOKS / 2) + edges(0, BOOKS / 2);
                for (Graph each : List.of(graph, serial)) {
                    mutate(each, "delete Book where title != \"\"  delete Shelf where code != \"\"");
                    load(each, LoadMode.APPEND, before);
                }
                List<String> rivals = new CopyOnWriteArrayList<>();
                for (Deque<Runnable> moment : List.of(whenPrepared, whenPublishing)) {
                    List<String> writes = Stream.generate(() -> rival(random))
                            .limit(random.nextInt(4))
                            .toList();
                    moment.add(() -> writes.stream()
                            .filter(write -> outcome(() -> mutate(graph, write)) == null)
                            .forEach(rivals::add));
                }
                String records = records(random, mode);

                ErrorCode raced = outcome(() -> load(loader, mode, records));

                whenPrepared.clear();
                whenPublishing.clear();
                rivals.forEach(write -> mutate(serial, write));
                String story = "seed %d: %s, then%n%s".formatted(seed, rivals, records);
                assertThat(raced).as(story).isEqualTo(outcome(() -> load(serial, mode, records)));
                for (String read : CONTENT) {
                    List<String> expected = rows(serial.snapshot(), read);
                    assertThat(rows(loader.snapshot(), read)).as(story).isEqualTo(expected);
                    assertThat(rows(read)).as(story).isEqualTo(expected);
                }
                landedAfterRivals += raced == null && !rivals.isEmpty() ? 1 : 0;
                refusedByRivals += raced != null && !rivals.isEmpty() ? 1 : 0;
            }
        }
        assertThat(landedAfterRivals).isPositive();
        assertThat(refusedByRivals).isPositive();
    }

    @Test
    void aLoadAndARivalMayNotEachTakeOneOfANodesLastTwoEdges() {
        start(LOADER);
        load(LoadMode.APPEND, shelves() + books(0, 2) + edges(0, 2) + "{'edge':'On','from':'b0','to':'s3'}");
        whenPublishing.add(() -> mutate("delete On where to = \"s3\""));
        String moved = "{'edge':'On','id':'e0','from':'b1','to':'s0'}";

        assertThatThrownBy(() -> load(loader, LoadMode.MERGE, shelves() + moved))
                .hasMessageContaining("Book \"b0\" would have 0 On edges");
    }

    @Test
    void anUpsertBesideASteadyWriterIsPreparedOnceAndLosesNoneOfItsWrites() {
        int books = 5_000;
        start(GraphOptions.defaults().withUpkeep(256 << 10, 1 << 20));
        load(LoadMode.APPEND, shelves() + books(0, books) + edges(0, books));
        graph.fold();
        AtomicBoolean loading = new AtomicBoolean(true);
        CompletableFuture<Integer> writer = CompletableFuture.supplyAsync(
                () -> {
                    int written = 0;
                    // Few enough to fold nothing, which would count as a preparation here.
                    while (loading.get() && written < 500) {
                        mutate(loader, "update Book set { pages: -1 } where isbn = \"b%d\"".formatted(written++));
                    }
                    return written;
                },
                task -> Thread.ofPlatform().start(task));
        whenPrepared.add(() -> mutate(loader, "update Book set { pages: -1 } where isbn = \"b4999\""));

        load(
                loader,
                LoadMode.UPSERT,
                lines(0, books, n -> "{'type':'Book','data':{'isbn':'b" + n + "','title':'new'}}"));
        loading.set(false);
        int written = writer.join();

        assertThat(preparers).containsExactly(Thread.currentThread().getName());
        assertThat(rows("match { $b: Book } return { $b.title, $b.pages, count($b) }"))
                .containsExactly("new -1 " + (written + 1), "new 5 " + (books - written - 1));
    }

    @Test
    void theTimeLimitOfMutationsIsNotThatOfLoads() {
        start(LOADER.withMutationTimeout(Duration.ofNanos(1)));

        assertThat(load(loader, LoadMode.UPSERT, shelves() + books(0, 5_000) + edges(0, 5_000))
                        .commit())
                .isNotNull();
    }

    @Test
    void smallCommitsAndFoldsDoNotMakeALoadStartOver() {
        start(GraphOptions.defaults().withUpkeep(16 << 10, 1 << 20));
        mutate("insert Shelf { code: \"gone\" }");
        whenPrepared.add(() -> {
            mutate("insert Shelf { code: \"first\" }  delete Shelf where code = \"gone\"");
            graph.fold();
        });
        whenPublishing.add(() -> mutate("insert Shelf { code: \"second\" }"));

        load(loader, LoadMode.APPEND, shelves(200));

        assertThat(preparers).containsExactly(Thread.currentThread().getName());
        reopen(GraphOptions.defaults());
        assertThat(rows(CONTENT.get(1))).hasSize(202).contains("first", "second");
    }

    @Test
    void afterBulkWritesALoadIsPreparedAgainAndLeavesOnlyWhatItPublished() throws IOException {
        start(LOADER);
        List<Head> published = new ArrayList<>();
        for (int rival = 0; rival < 3; rival++) {
            String records = "{'type':'Shelf','data':{'code':'rival%d'}}".formatted(rival);
            whenPrepared.add(() -> {
                load(open(GraphOptions.defaults().withUpkeep(1, 1 << 20)), LoadMode.APPEND, records);
                published.add(graph.snapshot().head());
            });
        }

        load(loader, LoadMode.MERGE, shelves(5_000));

        String caller = Thread.currentThread().getName();
        assertThat(preparers)
                .as("the last resort, against starving, is its own turn")
                .hasSize(4)
                .startsWith(caller, caller, caller);
        assertThat(rows(CONTENT.get(1))).hasSize(5_003);
        published.add(graph.snapshot().head());
        assertThatOnlyTheFilesOfTheseRemain(published);
    }

    @Test
    void aLoadThatARivalGetsRefusedNamesItsLineAndLeavesNothing() throws IOException {
        start(LOADER);
        load(loader, LoadMode.APPEND, shelves(5_000));
        List<Head> published = List.of(graph.snapshot().head());
        whenPublishing.add(() -> mutate("delete Shelf where code = \"s1\""));
        String records = shelves(1) + books(0, 5_000) + edges(0, 5_000);

        GraphException refusal =
                catchThrowableOfType(GraphException.class, () -> load(loader, LoadMode.MERGE, records));

        assertThat(refusal)
                .hasMessage("line 5003: On edge \"b1\" -> \"s1\" leads to Shelf \"s1\", which does not exist");
        assertThatOnlyTheFilesOfTheseRemain(published);
    }

    @Test
    void whatALoadCarriedOverIsNoConflictForAnOptimisticWrite() {
        start(GraphOptions.defaults().withUpkeep(16 << 10, 1 << 20));
        load(LoadMode.APPEND, shelves() + books(0, 1) + edges(0, 1));
        Graph optimistic = open(GraphOptions.defaults().withWriteMode(WriteMode.OPTIMISTIC));
        Deque<Transaction> begun = new ArrayDeque<>();
        whenPrepared.add(() -> {
            mutate("update Book set { pages: 1 } where isbn = \"b0\"");
            begun.add(optimistic.begin(WriteOptions.DEFAULT));
            begun.getFirst().stage(QueryRequest.of("query m() { update Book set { pages: 2 } where isbn = \"b0\" }"));
        });
        load(loader, LoadMode.APPEND, books(1, 200) + edges(1, 200));

        begun.getFirst().commit();

        assertThat(rows("match { $b: Book { isbn: \"b0\" } } return { $b.pages }"))
                .containsExactly("2");
    }

    private void start(GraphOptions loaderOptions) {
        create(SCHEMA);
        Storage real = Storage.local(root);
        TableStore tables = Watched.after(TableStore.class, real.tables(), (method, _) -> {
            if (method.equals("commit") && !Thread.currentThread().getName().contains("upkeep")) {
                preparers.add(Thread.currentThread().getName());
                runNext(whenPrepared);
            }
        });
        CommitLog log = Watched.before(CommitLog.class, real.log(), (method, _) -> {
            if (method.equals("publish") && whenPrepared.isEmpty()) {
                runNext(whenPublishing);
            }
        });
        loader = open(new Storage(real.location(), log, real.objects(), tables, real.scratch()), loaderOptions);
    }

    private static void runNext(Deque<Runnable> moment) {
        Runnable next = moment.poll();
        if (next != null) {
            next.run();
        }
    }

    private void assertThatOnlyTheFilesOfTheseRemain(List<Head> heads) throws IOException {
        Set<String> marks = new HashSet<>();
        Set<TableVersion> versions = new HashSet<>();
        heads.forEach(head -> head.catalog()
                .types()
                .forEach(type -> versions.add(head.state(type).base())));
        versions.remove(null);
        for (TableVersion version : versions) {
            marks.add("d" + Long.toUnsignedString(version.version()));
            version.fragments()
                    .forEach(part -> marks.addAll(List.of(part.file().name(), "-" + part.deletionId() + ".bin")));
        }
        try (Stream<Path> paths = Files.walk(root)) {
            List<String> names = paths.filter(Files::isRegularFile)
                    .map(path -> root.relativize(path).toString())
                    .toList();
            assertThat(names)
                    .filteredOn(name -> name.matches("keys/.*|.*/(data/|_deletions/|_versions/d).*"))
                    .allMatch(name -> marks.stream().anyMatch(name::contains));
            assertThat(names)
                    .filteredOn(name -> name.contains("_transactions/1-"))
                    .hasSameSizeAs(versions);
        }
    }

    private static ErrorCode outcome(Runnable write) {
        try {
            write.run();
            return null;
        } catch (GraphException refusal) {
            assertThat(refusal.code())
                    .as(refusal.getMessage())
                    .isIn(ErrorCode.CONSTRAINT_VIOLATED, ErrorCode.KEY_CONFLICT);
            return refusal.code();
        }
    }

    private static String rival(Random random) {
        String book = "\"b" + random.nextInt(BOOKS) + "\"";
        String shelf = "\"s" + random.nextInt(SHELVES + 1) + "\"";
        String put = "insert On { from: %s, to: %s }".formatted(book, shelf);
        return switch (random.nextInt(9)) {
            case 0, 1 -> "insert Book { isbn: %s, title: \"rival\", pages: 7 }  ".formatted(book) + put;
            case 2 -> "update Book set { pages: %d } where isbn = %s".formatted(random.nextInt(100), book);
            case 3 -> "update Book set { slot: %d } where isbn = %s".formatted(random.nextInt(6), book);
            case 4 -> "delete Book where isbn = " + book;
            case 5 -> "delete On where from = %s  ".formatted(book) + put;
            case 6 -> put;
            case 7 -> "insert Shelf { code: %s }".formatted(shelf);
            default -> "delete Shelf where code = " + shelf;
        };
    }

    /** Records that mostly suit what the graph holds before the rivals, so that it is they who decide. */
    private static String records(Random random, LoadMode mode) {
        List<String> records = new ArrayList<>();
        boolean withBooks = random.nextInt(4) > 0;
        boolean withEdges = !withBooks || random.nextInt(3) > 0;
        for (int n = 0; n < BOOKS; n++) {
            boolean stored = n < BOOKS / 2;
            boolean chosen = (mode == LoadMode.OVERWRITE && stored) || random.nextInt(3) == 0;
            if (!chosen || (!stored && !(withBooks && withEdges))) {
                continue;
            }
            if (withBooks && !(stored && mode == LoadMode.APPEND)) {
                String title = stored && mode == LoadMode.UPSERT && random.nextBoolean() ? "" : ",'title':'loaded'";
                String slot = random.nextBoolean() ? "" : ",'slot':" + (n < 6 ? n : null);
                records.add("{'type':'Book','data':{'isbn':'b%d'%s%s}}".formatted(n, title, slot));
            }
            if (withEdges) {
                String id = mode == LoadMode.APPEND || random.nextBoolean() ? "" : "'id':'e%d',".formatted(n);
                records.add("{'edge':'On',%s'from':'b%d','to':'s%d'}".formatted(id, n, random.nextInt(SHELVES)));
            }
        }
        Collections.shuffle(records, random);
        return String.join("\n", records) + (mode != LoadMode.APPEND && random.nextInt(4) == 0 ? shelves() : "");
    }

    private static String shelves() {
        return shelves(SHELVES);
    }

    private static String shelves(int count) {
        return lines(0, count, n -> "{'type':'Shelf','data':{'code':'s" + n + "'}}");
    }

    private static String books(int from, int to) {
        return lines(from, to, n -> "{'type':'Book','data':{'isbn':'b" + n + "','title':'old','pages':5}}");
    }

    private static String edges(int from, int to) {
        return lines(from, to, n -> "{'edge':'On','id':'e" + n + "','from':'b" + n + "','to':'s" + n % 2 + "'}");
    }

    private static String lines(int from, int to, IntFunction<String> record) {
        return IntStream.range(from, to).mapToObj(record).collect(joining("\n", "", "\n"));
    }
}
