package omnigraph.bench.reads;

import java.util.Map;
import java.util.random.RandomGenerator;

/** One small read, in both languages. Each takes the parameter {@code slug}. */
public enum Work implements Query {
    POINT(
            "point",
            "match { $p: Page { slug: $slug } } return { $p.title, $p.words }",
            "MATCH (p:Page {slug: $slug}) RETURN p.title, p.words"),
    ONE_HOP(
            "1-hop",
            "match { $p: Page { slug: $slug } $p links $q } return { $q.title }",
            "MATCH (:Page {slug: $slug})-[:LINKS]->(q) RETURN q.title"),
    TWO_HOP(
            "2-hop",
            "match { $p: Page { slug: $slug } $p links $q $q links $r } return { count($r) as paths }",
            "MATCH (:Page {slug: $slug})-[:LINKS]->()-[:LINKS]->() RETURN count(*) AS paths");

    static final int RANDOM_ANSWERS_COMPARED = 100;

    private final String label;
    private final String gq;
    private final String cypher;

    Work(String label, String gqBody, String cypher) {
        this.label = label;
        this.gq = "query read($slug: String) { " + gqBody + " }";
        this.cypher = cypher;
    }

    @Override
    public String label() {
        return label;
    }

    @Override
    public String gq() {
        return gq;
    }

    @Override
    public String cypher() {
        return cypher;
    }

    @Override
    public Map<String, Object> parameters(int page, RandomGenerator random) {
        return Map.of("slug", LinkGraph.slug(page));
    }

    @Override
    public boolean isOrdered() {
        return false;
    }
}
