package omnigraph.bench.reads;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Pages that link to ten others on average, with a few hubs that have thousands of links each way. It has no parallel
 * edges and no self-loops, so that our sets of pairs and Cypher's paths give the same rows without a DISTINCT.
 */
record LinkGraph(int pages) {
    static final String SCHEMA = """
            node Page { slug: String @key  title: String  words: I32 }
            edge Links: Page -> Page
            """;
    /** A slug with # for each of its digits. */
    static final String SLUG_PATTERN = "p########";

    static final String JSONL = "graph.jsonl", PAGES_CSV = "pages.csv", LINKS_CSV = "links.csv";

    private static final int LINKS_PER_PAGE = 10;
    private static final int FEWEST_PAGES = 100;
    private static final long SEED = 1;

    static LinkGraph atScale(double scale) {
        return new LinkGraph(Math.max(FEWEST_PAGES, (int) (100_000 * scale)));
    }

    static String slug(int page) {
        String digits = Integer.toString(page);
        return "p" + "0".repeat(SLUG_PATTERN.length() - 1 - digits.length()) + digits;
    }

    /** The largest hub, the least linked page, and others at random. */
    List<String> sampleSlugs(int others) {
        List<Integer> byRank = pagesByRank();
        return IntStream.concat(
                        IntStream.of(byRank.getFirst(), byRank.getLast()), new Random(SEED).ints(others, 0, pages))
                .mapToObj(LinkGraph::slug)
                .toList();
    }

    /** Writes the graph as JSONL, and as CSV for Neo4j's importer. */
    void write(Path folder) throws IOException {
        var random = new Random(SEED);
        try (Writer jsonl = Files.newBufferedWriter(folder.resolve(JSONL));
                Writer pagesCsv = Files.newBufferedWriter(folder.resolve(PAGES_CSV));
                Writer linksCsv = Files.newBufferedWriter(folder.resolve(LINKS_CSV))) {
            pagesCsv.write("slug:ID,title,words:int,:LABEL\n");
            for (int page = 0; page < pages; page++) {
                String slug = slug(page), title = "Page " + Long.toString(random.nextLong() >>> 1, 36);
                int words = random.nextInt(10_000);
                jsonl.write("{\"type\":\"Page\",\"data\":{\"slug\":\"%s\",\"title\":\"%s\",\"words\":%s}}\n"
                        .formatted(slug, title, words));
                pagesCsv.write(slug + "," + title + "," + words + ",Page\n");
            }
            linksCsv.write(":START_ID,:END_ID,:TYPE\n");
            for (long link : links(random)) {
                String from = slug((int) (link / pages)), to = slug((int) (link % pages));
                jsonl.write("{\"edge\":\"Links\",\"from\":\"" + from + "\",\"to\":\"" + to + "\"}\n");
                linksCsv.write(from + "," + to + ",LINKS\n");
            }
        }
    }

    /** Each link is {@code from * pages + to}. */
    private long[] links(Random random) {
        List<Integer> byRank = pagesByRank();
        return LongStream.generate(() -> (long) byRank.get(skewedRank(random)) * pages + byRank.get(skewedRank(random)))
                .filter(link -> link / pages != link % pages)
                .distinct()
                .limit((long) pages * LINKS_PER_PAGE)
                .toArray();
    }

    /** A page's degree falls with the square root of its rank. */
    private int skewedRank(Random random) {
        double uniform = random.nextDouble();
        return (int) (uniform * uniform * pages);
    }

    /** Shuffled, so that hubs do not lie together in either store. */
    private List<Integer> pagesByRank() {
        var byRank = new ArrayList<>(IntStream.range(0, pages).boxed().toList());
        Collections.shuffle(byRank, new Random(SEED));
        return byRank;
    }
}
