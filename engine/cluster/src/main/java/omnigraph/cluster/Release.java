package omnigraph.cluster;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import omnigraph.graph.GraphOptions;
import org.jspecify.annotations.Nullable;

/** What one graph serves, all of which changes together. The schema, queries and policy are digests of their sources. */
record Release(
        String schema,
        Map<String, String> queries,
        @Nullable String policy,
        Deployment.@Nullable EmbeddingProfile embedding,
        Deployment.@Nullable ExternalBlobs externalBlobs) {
    String digest() {
        return ClusterJson.digest(ClusterJson.text(this));
    }

    /** A graph that names no provider keeps that of its process. */
    GraphOptions withProvider(GraphOptions options) {
        return embedding == null ? options : options.withEmbedder(embedding.embedder(options.embedders()));
    }

    /** The graph's addresses in the ledger, with their digests. */
    Map<String, String> resources(String id) {
        Map<String, String> resources =
                new TreeMap<>(Map.of(Deployment.GRAPH + id, digest(), Deployment.SCHEMA + id, schema));
        queries.forEach((name, digest) -> resources.put(Deployment.QUERY + id + "." + name, digest));
        return resources;
    }

    /** Null for the address of a policy or provider, which graphs share. */
    static @Nullable String graphOf(String address) {
        return Stream.of(Deployment.GRAPH, Deployment.SCHEMA, Deployment.QUERY).anyMatch(address::startsWith)
                ? address.split("\\.", -1)[1]
                : null;
    }
}
