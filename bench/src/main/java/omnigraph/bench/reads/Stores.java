package omnigraph.bench.reads;

import java.io.IOException;
import java.nio.file.Path;
import omnigraph.bench.Child;
import omnigraph.bench.Neo4j;
import omnigraph.bench.OurServer;
import omnigraph.bench.Workspace;

/** The graph in each system. A store is loaded on first use and kept for later runs, which only read it. */
public record Stores(LinkGraph graph) {

    /** The folder for {@link OurServer}. */
    public Path ours() throws IOException, InterruptedException {
        return Workspace.cached(name("omnigraph"), this::loadOurs);
    }

    /** The same for a run that writes. It replaces the last copy. */
    public Path copyOfOurs() throws IOException, InterruptedException {
        return Workspace.copy(ours(), "writes-" + graph.pages());
    }

    Kuzu kuzu() throws IOException, InterruptedException {
        return new Kuzu(Workspace.cached(name("kuzu"), this::loadKuzu));
    }

    public Neo4j neo4j() throws IOException, InterruptedException {
        return new Neo4j(Workspace.cached(name("neo4j"), home -> {
            var neo4j = new Neo4j(home);
            neo4j.importCsv("Page", data().resolve(LinkGraph.PAGES_CSV), "LINKS", data().resolve(LinkGraph.LINKS_CSV));
            Child.run("neo4j-index", neo4j.program("Embedded.java"));
        }));
    }

    private void loadOurs(Path folder) throws IOException, InterruptedException {
        OurServer.init(folder, LinkGraph.SCHEMA);
        OurServer.load(folder, data().resolve(LinkGraph.JSONL));
    }

    private void loadKuzu(Path folder) throws IOException, InterruptedException {
        new Kuzu(folder).load(data());
    }

    /** The folder that the graph was written to. */
    public Path data() throws IOException, InterruptedException {
        return Workspace.cached(name("data"), graph::write);
    }

    /** Has the schema's hash, so that what an earlier schema left is not used. */
    private String name(String system) {
        return "links-%s-%08x-%s".formatted(graph.pages(), LinkGraph.SCHEMA.hashCode(), system);
    }
}
