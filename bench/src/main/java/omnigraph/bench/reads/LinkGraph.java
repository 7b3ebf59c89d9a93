package omnigraph.bench.reads;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Pages that link to ten others on average, with a few hubs that have thousands of links each way. It has no parallel
 * edges and no self-loops, so that our sets of pairs and Cypher's paths give the same rows without a DISTINCT.
 */
public record LinkGraph(int pages) {
    public static final String SCHEMA = """
            node Page {
              slug: String @key  title: String  words: I32  score: F64  language: String  site: String  summary: String
            }
            edge Links: Page -> Page { weight: F64  clicks: I32  kind: String }
            """;
    /** A slug with # for each of its digits. */
    public static final String SLUG_PATTERN = "p########";

    public static final String JSONL = "graph.jsonl", PAGES_CSV = "pages.csv", LINKS_CSV = "links.csv";

    static final int MOST_WORDS = 10_000;
    /** The commonest first. */
    static final List<String> LANGUAGES =
            List.of("en", "de", "fr", "es", "ja", "ru", "pt", "it", "zh", "pl", "nl", "tr");

    static final List<String> KINDS = List.of("body", "navigation", "citation", "footer", "advertisement");

    private static final String PAGE_JSON = """
            {"type":"Page","data":{"slug":"%s","title":"%s","words":%s,"score":%s,"language":"%s","site":"%s","summary":"%s"}}
            """;
    private static final String LINK_JSON = """
            {"edge":"Links","from":"%s","to":"%s","data":{"weight":%s,"clicks":%s,"kind":"%s"}}
            """;

    private static final int PAGES_PER_SITE = 4;
    private static final int TERMS_PER_SUMMARY = 16;
    private static final int VOCABULARY = 5_000;
    private static final int MOST_CLICKS = 1_000;
    private static final int LINKS_PER_PAGE = 10;
    private static final int FEWEST_PAGES = 100;
    private static final long SEED = 1;

    public static LinkGraph atScale(double scale) {
        return new LinkGraph(Math.max(FEWEST_PAGES, (int) (100_000 * scale)));
    }

    public static String slug(int page) {
        String digits = Integer.toString(page);
        return "p" + "0".repeat(SLUG_PATTERN.length() - 1 - digits.length()) + digits;
    }

    /** A made-up word of three to ten letters. A few are common and most are rare. */
    static String term(RandomGenerator random) {
        var spelling = new SplittableRandom(skewed(random, VOCABULARY));
        var term = new StringBuilder();
        spelling.ints(spelling.nextInt(3, 11), 'a', 'z' + 1).forEach(term::appendCodePoint);
        return term.toString();
    }

    /** The largest hub, the least linked page, and others at random. */
    List<Integer> samplePages(int others) {
        List<Integer> byRank = pagesByRank();
        return IntStream.concat(
                        IntStream.of(byRank.getFirst(), byRank.getLast()), new Random(SEED).ints(others, 0, pages))
                .boxed()
                .toList();
    }

    /** Writes the graph as JSONL, and as CSV with the headers of Neo4j's importer. No value needs escaping. */
    void write(Path folder) throws IOException {
        var random = new Random(SEED);
        try (Writer jsonl = Files.newBufferedWriter(folder.resolve(JSONL));
                Writer pagesCsv = Files.newBufferedWriter(folder.resolve(PAGES_CSV));
                Writer linksCsv = Files.newBufferedWriter(folder.resolve(LINKS_CSV))) {
            pagesCsv.write("slug:ID,title,words:int,score:double,language,site,summary\n");
            for (int page = 0; page < pages; page++) {
                writeRow(jsonl, PAGE_JSON, pagesCsv, pageValues(page, random));
            }
            linksCsv.write(":START_ID,:END_ID,weight:double,clicks:int,kind\n");
            for (long link : links(random)) {
                writeRow(jsonl, LINK_JSON, linksCsv, linkValues(link, random));
            }
        }
    }

    private static void writeRow(Writer jsonl, String template, Writer csv, List<Object> values) throws IOException {
        jsonl.write(template.formatted(values.toArray()));
        csv.write(values.stream().map(Object::toString).collect(Collectors.joining(",", "", "\n")));
    }

    private List<Object> pageValues(int page, Random random) {
        return List.of(
                slug(page),
                "Page " + Long.toString(random.nextLong() >>> 1, 36),
                random.nextInt(MOST_WORDS),
                random.nextDouble(),
                LANGUAGES.get(skewed(random, LANGUAGES.size())),
                "site-" + skewed(random, pages / PAGES_PER_SITE) + ".example",
                Stream.generate(() -> term(random)).limit(TERMS_PER_SUMMARY).collect(Collectors.joining(" ")));
    }

    private List<Object> linkValues(long link, Random random) {
        return List.of(
                slug((int) (link / pages)),
                slug((int) (link % pages)),
                random.nextDouble(),
                skewed(random, MOST_CLICKS),
                KINDS.get(skewed(random, KINDS.size())));
    }

    /** Each link is {@code from * pages + to}. */
    private long[] links(Random random) {
        List<Integer> byRank = pagesByRank();
        return LongStream.generate(
                        () -> (long) byRank.get(skewed(random, pages)) * pages + byRank.get(skewed(random, pages)))
                .filter(link -> link / pages != link % pages)
                .distinct()
                .limit((long) pages * LINKS_PER_PAGE)
                .toArray();
    }

    /** A rank below {@code bound}, whose frequency falls with its square root. */
    private static int skewed(RandomGenerator random, int bound) {
        double uniform = random.nextDouble();
        return (int) (uniform * uniform * bound);
    }

    /** Shuffled, so that hubs do not lie together in either store. */
    private List<Integer> pagesByRank() {
        var byRank = new ArrayList<>(IntStream.range(0, pages).boxed().toList());
        Collections.shuffle(byRank, new Random(SEED));
        return byRank;
    }
}
