package omnigraph.bench.writes;

import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** The write that most rows make: one page whose slug is new. Both systems keep slugs unique. */
public final class NewPage {
    private static final String PROPERTIES = """
            { slug: $slug, title: "A new page", words: 250, score: 0.5, language: "en", site: "new.example", \
            summary: "A page that was written while the benchmark ran" }""";

    public static final String GQ = "query add($slug: String) { insert Page " + PROPERTIES + " }";
    static final String CYPHER = "CREATE (:Page " + PROPERTIES + ")";
    static final String COUNT_GQ = "query pages() { match { $p: Page } return { count($p) as pages } }";
    static final String COUNT_CYPHER = "MATCH (p:Page) RETURN count(p)";

    private static final AtomicLong LAST = new AtomicLong();

    private NewPage() {}

    /** Neither it, nor it followed by digits, has been used in this process or is in the graph. */
    public static String slug() {
        return "n" + Long.toString(LAST.incrementAndGet(), Character.MAX_RADIX) + "-";
    }

    static Map<String, String> parameters() {
        return Map.of("slug", slug());
    }

    /** Fails unless the pages added are those acknowledged, and perhaps some whose answer nobody waited for. */
    static void requireStored(long added, long acknowledged, long abandoned) {
        if (added < acknowledged || added > acknowledged + abandoned) {
            throw new IllegalStateException("%d pages were acknowledged and at most %d abandoned, but %d were added"
                    .formatted(acknowledged, abandoned, added));
        }
    }
}
