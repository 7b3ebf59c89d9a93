package omnigraph.bench.load;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import omnigraph.bench.Workspace;
import omnigraph.bench.load.Dataset.Check;
import omnigraph.bench.load.Dataset.Csv;

/**
 * The opposite of the link graph: rows of 41 columns with quotes, gaps and dates, under keys of about 75 bytes that are
 * not ASCII and start alike. Each item cites five others.
 */
record Archive(int items) {
    private static final String ITEMS_CSV = "items.csv", CITES_CSV = "cites.csv";
    private static final List<String> SHELVES = List.of("Übersetzungen", "古典文学", "рукописи", "χάρτες");
    private static final int COLUMNS_OF_EACH_KIND = 8;
    private static final int CITATIONS_PER_ITEM = 5;
    private static final int VALUES_PER_GAP = 10;
    private static final long SEED = 1;

    private record Field(String name, String ours, String kuzu, Function<Random, Object> value) {}

    private static final List<Field> FIELDS = IntStream.range(0, COLUMNS_OF_EACH_KIND)
            .mapToObj(i -> List.of(
                    new Field("note" + i, "String", "STRING", Archive::note),
                    new Field("count" + i, "I64", "INT64", random -> random.nextInt(1_000_000)),
                    new Field("price" + i, "F64", "DOUBLE", random -> random.nextInt(1_000_000) / 100.0),
                    new Field("day" + i, "Date", "DATE", random -> LocalDate.ofEpochDay(random.nextInt(20_000))),
                    new Field("flag" + i, "Bool", "BOOL", Random::nextBoolean)))
            .flatMap(List::stream)
            .toList();

    static Dataset atScale(double scale) throws IOException, InterruptedException {
        var archive = new Archive(Math.max(100, (int) (100_000 * scale)));
        Path data = Workspace.cached("archive-" + archive.items, archive::write);
        return new Dataset(
                "node Item { path: String @key %s } edge Cites: Item -> Item"
                        .formatted(each(field -> field.name + ": " + field.ours + "?", " ")),
                List.of(
                        "CREATE NODE TABLE Item(path STRING PRIMARY KEY, %s)"
                                .formatted(each(field -> field.name + " " + field.kuzu, ", ")),
                        "CREATE REL TABLE Cites(FROM Item TO Item)"),
                List.of(
                        new Csv("Item", data.resolve(ITEMS_CSV), header()),
                        new Csv("Cites", data.resolve(CITES_CSV), "from,to")),
                null,
                List.of(new Check("""
                                match { $i: Item { flag3: true } }
                                return { count($i), max($i.path), max($i.note0), sum($i.count7), sum($i.price2), count($i.day5) }""", """
                                MATCH (i:Item {flag3: true})
                                RETURN count(*), max(i.path), max(i.note0), sum(i.count7), sum(i.price2), count(i.day5)"""), new Check("""
                                match { $i: Item  $i.day1 < date("1980-01-01")  $i $c:cites $j }
                                return { count($j), sum($j.count0) }""", """
                                MATCH (i:Item)-[:Cites]->(j:Item) WHERE i.day1 < date('1980-01-01')
                                RETURN count(*), sum(j.count0)""")));
    }

    private void write(Path folder) throws IOException {
        var random = new Random(SEED);
        try (Writer rows = Files.newBufferedWriter(folder.resolve(ITEMS_CSV));
                Writer cites = Files.newBufferedWriter(folder.resolve(CITES_CSV))) {
            rows.write(header() + "\n");
            cites.write("from,to\n");
            for (int item = 0; item < items; item++) {
                String values =
                        each(field -> random.nextInt(VALUES_PER_GAP) == 0 ? "" : field.value.apply(random), ",");
                rows.write(path(item) + "," + values + "\n");
                for (int cited = 0; cited < CITATIONS_PER_ITEM; cited++) {
                    cites.write(path(random.nextInt(items)) + "," + path(random.nextInt(items)) + "\n");
                }
            }
        }
    }

    /** Multiplying by an odd number scatters the keys and keeps them distinct. */
    private static String path(int item) {
        return "国立公文書館/коллекция/%s/Schriftstück-%08x".formatted(SHELVES.get(item % SHELVES.size()), item * 0x9E3779B1);
    }

    private static String note(Random random) {
        String shelf = SHELVES.get(random.nextInt(SHELVES.size()));
        return "\"%s, \"\"vol. %d\"\"\"".formatted(shelf, random.nextInt(10_000));
    }

    private static String header() {
        return "path," + each(Field::name, ",");
    }

    private static String each(Function<Field, Object> text, String separator) {
        return FIELDS.stream().map(text).map(Object::toString).collect(joining(separator));
    }
}
