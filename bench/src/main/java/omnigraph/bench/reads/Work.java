package omnigraph.bench.reads;

/** One read, in both languages. Each takes the parameter {@code slug}. */
public enum Work {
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

    private final String label;
    private final String gq;
    private final String cypher;

    Work(String label, String gqBody, String cypher) {
        this.label = label;
        this.gq = "query read($slug: String) { " + gqBody + " }";
        this.cypher = cypher;
    }

    String label() {
        return label;
    }

    String gq() {
        return gq;
    }

    public String cypher() {
        return cypher;
    }
}
