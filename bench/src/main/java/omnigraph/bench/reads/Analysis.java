package omnigraph.bench.reads;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/**
 * What an analyst might ask of the whole graph. No filtered property has an index on either side. Each answer is one
 * row, or a few in a total order, so that the time goes to finding them rather than to handing them over.
 */
enum Analysis implements Query {
    SCAN_NUMBERS(
            "scan node numbers",
            """
            match { $p: Page  $p.words >= $least  $p.score < $fraction }
            return { count($p) as pages, sum($p.words) as words }""",
            "MATCH (p:Page) WHERE p.words >= $least AND p.score < $fraction RETURN count(*), sum(p.words)",
            Parameter.LEAST,
            Parameter.FRACTION),
    SCAN_EQUAL_TEXT(
            "scan node text equals",
            "match { $p: Page { language: $language } } return { count($p) as pages, sum($p.words) as words }",
            "MATCH (p:Page) WHERE p.language = $language RETURN count(*), sum(p.words)",
            Parameter.LANGUAGE),
    SCAN_LONG_TEXT(
            "scan node text contains",
            "match { $p: Page  $p.summary contains $term } return { count($p) as pages, sum($p.score) as score }",
            "MATCH (p:Page) WHERE p.summary CONTAINS $term RETURN count(*), sum(p.score)",
            Parameter.TERM),
    SCAN_EDGE_NUMBERS(
            "scan edge numbers",
            """
            match { $p: Page  $p $l:links $q  $l.weight >= $fraction }
            return { count($q) as links, sum($l.clicks) as clicks }""",
            "MATCH (:Page)-[l:LINKS]->(:Page) WHERE l.weight >= $fraction RETURN count(*), sum(l.clicks)",
            Parameter.FRACTION),
    SCAN_EDGE_TEXT(
            "scan edge text equals",
            """
            match { $p: Page  $p $l:links $q  $l.kind = $kind }
            return { count($q) as links, sum($l.weight) as weight }""",
            "MATCH (:Page)-[l:LINKS]->(:Page) WHERE l.kind = $kind RETURN count(*), sum(l.weight)",
            Parameter.KIND),
    FEW_GROUPS("group by language", """
            match { $p: Page  $p.words >= $least }
            return { $p.language, count($p) as pages, avg($p.score) as score }
            order { $p.language }""", """
            MATCH (p:Page) WHERE p.words >= $least
            RETURN p.language, count(*), avg(p.score) ORDER BY p.language""", Parameter.LEAST),
    MANY_GROUPS("group by site", """
            match { $p: Page  $p.words >= $least }
            return { $p.site, count($p) as pages, sum($p.words) as words }
            order { words desc, $p.site } limit 20""", """
            MATCH (p:Page) WHERE p.words >= $least
            RETURN p.site, count(*), sum(p.words) AS words ORDER BY words DESC, p.site LIMIT 20""", Parameter.LEAST),
    TOP_BY_PROPERTY("top 10 by score", """
            match { $p: Page  $p.words >= $least }
            return { $p.slug, $p.title, $p.score }
            order { $p.score desc, $p.slug } limit 10""", """
            MATCH (p:Page) WHERE p.words >= $least
            RETURN p.slug, p.title, p.score ORDER BY p.score DESC, p.slug LIMIT 10""", Parameter.LEAST),
    TOP_BY_DEGREE("top 10 by degree", """
            match { $p: Page  $p.words >= $least  $q links $p }
            return { $p.slug, count($q) as inbound }
            order { inbound desc, $p.slug } limit 10""", """
            MATCH (p:Page)<-[:LINKS]-(:Page) WHERE p.words >= $least
            RETURN p.slug, count(*) AS inbound ORDER BY inbound DESC, p.slug LIMIT 10""", Parameter.LEAST),
    PATHS_FROM_NODE(
            "3-hop paths from a node",
            "match { $a: Page { slug: $slug }  $a links $b  $b links $c  $c links $d } return { count($d) }",
            "MATCH (a:Page {slug: $slug})-[:LINKS]->(b)-[:LINKS]->(c)-[:LINKS]->(d) RETURN count(*)",
            Parameter.SLUG),
    ENDS_FROM_NODE(
            "3-hop ends from a node",
            "match { $a: Page { slug: $slug }  $a links $b  $b links $c  $c links $d } return { count(distinct $d) }",
            "MATCH (a:Page {slug: $slug})-[:LINKS]->(b)-[:LINKS]->(c)-[:LINKS]->(d) RETURN count(DISTINCT d)",
            Parameter.SLUG),
    PATHS_FROM_SET("3-hop paths from a set", """
            match { $a: Page { language: $language }  $a.score >= $high  $a links $b  $b links $c  $c links $d }
            return { count($d) }""", """
            MATCH (a:Page)-[:LINKS]->(b)-[:LINKS]->(c)-[:LINKS]->(d)
            WHERE a.language = $language AND a.score >= $high RETURN count(*)""", Parameter.LANGUAGE, Parameter.HIGH),
    ENDS_FROM_SET("3-hop ends from a set", """
            match { $a: Page { language: $language }  $a.score >= $high  $a links $b  $b links $c  $c links $d }
            return { count(distinct $d) }""", """
            MATCH (a:Page)-[:LINKS]->(b)-[:LINKS]->(c)-[:LINKS]->(d)
            WHERE a.language = $language AND a.score >= $high RETURN count(DISTINCT d)""", Parameter.LANGUAGE, Parameter.HIGH);

    private enum Parameter {
        SLUG("slug", "String"),
        /** A length that half of the pages or more reach. */
        LEAST("least", "I32"),
        FRACTION("fraction", "F64"),
        /** A score that one to three pages in a hundred reach. */
        HIGH("high", "F64"),
        LANGUAGE("language", "String"),
        KIND("kind", "String"),
        TERM("term", "String");

        private final String key;
        private final String type;

        Parameter(String key, String type) {
            this.key = key;
            this.type = type;
        }

        Object draw(int page, RandomGenerator random) {
            return switch (this) {
                case SLUG -> LinkGraph.slug(page);
                case LEAST -> random.nextInt(LinkGraph.MOST_WORDS / 2);
                case FRACTION -> random.nextDouble();
                case HIGH -> random.nextDouble(0.97, 0.99);
                case LANGUAGE -> LinkGraph.LANGUAGES.get(random.nextInt(LinkGraph.LANGUAGES.size()));
                case KIND -> LinkGraph.KINDS.get(random.nextInt(LinkGraph.KINDS.size()));
                case TERM -> LinkGraph.term(random);
            };
        }
    }

    private final String label;
    private final String gq;
    private final String cypher;

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<Parameter> parameters;

    Analysis(String label, String gqBody, String cypher, Parameter... parameters) {
        this.label = label;
        this.cypher = cypher;
        this.parameters = List.of(parameters);
        String declared = this.parameters.stream()
                .map(parameter -> "$" + parameter.key + ": " + parameter.type)
                .collect(Collectors.joining(", "));
        gq = "query analysis(" + declared + ") { " + gqBody + " }";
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
        var values = new HashMap<String, Object>();
        parameters.forEach(parameter -> values.put(parameter.key, parameter.draw(page, random)));
        return values;
    }

    @Override
    public boolean isOrdered() {
        return true;
    }
}
