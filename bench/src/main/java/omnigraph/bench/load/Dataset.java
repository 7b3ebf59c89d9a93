package omnigraph.bench.load;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import omnigraph.bench.reads.Kuzu;
import omnigraph.bench.reads.LinkGraph;
import omnigraph.bench.reads.Stores;
import org.jspecify.annotations.Nullable;

/**
 * Files to load, and what both systems need to take them.
 *
 * @param jsonl the same rows in one file, if there is one
 */
record Dataset(
        String schema,
        List<String> kuzuTables,
        List<Csv> files,
        @Nullable Path jsonl,
        List<Check> checks) {

    /** It has a header, whose names {@code columns} replaces. */
    record Csv(String type, Path path, String columns) {}

    /** A question whose answer depends on many loaded values. */
    record Check(String gq, String cypher) {}

    static Dataset links(double scale) throws IOException, InterruptedException {
        Path data = new Stores(LinkGraph.atScale(scale)).data();
        return new Dataset(
                LinkGraph.SCHEMA,
                Kuzu.LINK_TABLES,
                List.of(
                        new Csv(
                                "Page",
                                data.resolve(LinkGraph.PAGES_CSV),
                                "slug,title,words,score,language,site,summary"),
                        new Csv("Links", data.resolve(LinkGraph.LINKS_CSV), "from,to,weight,clicks,kind")),
                data.resolve(LinkGraph.JSONL),
                List.of(
                        new Check("""
                                match { $p: Page }
                                return { $p.language, count($p), sum($p.words), sum($p.score), min($p.title), max($p.summary) }
                                order { $p.language }""", """
                                MATCH (p:Page)
                                RETURN p.language, count(*), sum(p.words), sum(p.score), min(p.title), max(p.summary)
                                ORDER BY p.language"""),
                        new Check("""
                                match { $p: Page { language: "tr" }  $p $l:links $q }
                                return { $l.kind, count($q), sum($l.weight), sum($l.clicks), sum($q.words) }
                                order { $l.kind }""", """
                                MATCH (p:Page {language: 'tr'})-[l:LINKS]->(q:Page)
                                RETURN l.kind, count(*), sum(l.weight), sum(l.clicks), sum(q.words) ORDER BY l.kind"""),
                        new Check(
                                "match { $p: Page  $p $l:links $q } return { count($q), sum($l.clicks) }",
                                "MATCH (:Page)-[l:LINKS]->(:Page) RETURN count(*), sum(l.clicks)")));
    }
}
