package omnigraph.cluster;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.embed.Embedder;
import omnigraph.graph.embed.Embedders;
import omnigraph.graph.embed.Provider;
import omnigraph.graph.external.AllowedBases;
import org.jspecify.annotations.Nullable;

/**
 * All that a cluster should be, with the text of its files, and not yet checked.
 *
 * @param resources by address, such as {@code query.routes.late}
 * @param sources by their SHA-256
 */
public record Deployment(
        int version,
        @Nullable String canonicalRoot,
        @Nullable String configDigest,
        @Nullable Object configSemantics,
        Map<String, Resource> resources,
        Map<String, String> sources) {
    static final int VERSION = 1;
    static final String GRAPH = "graph.",
            SCHEMA = "schema.",
            QUERY = "query.",
            POLICY = "policy.",
            PROVIDER = "provider.embedding.";

    public Deployment {
        resources = Map.copyOf(requireNonNull(resources, "resources"));
        sources = Map.copyOf(requireNonNull(sources, "sources"));
    }

    /** A schema, query or policy has the digest of its source. Those of graphs and providers are worked out. */
    public record Resource(
            @Nullable String digest,
            @Nullable List<String> appliesTo,
            @Nullable String embeddingProvider,
            @Nullable EmbeddingProfile embeddingProfile,
            @Nullable ExternalBlobs externalBlobPolicy) {
        public Resource {
            appliesTo = appliesTo == null ? null : List.copyOf(appliesTo);
        }

        static Resource of(String digest) {
            return new Resource(digest, null, null, null, null);
        }
    }

    public record EmbeddingProfile(
            @Nullable String kind,
            @Nullable String baseUrl,
            @Nullable String model,
            @Nullable String apiKey) {
        Embedder embedder(Embedders embedders) {
            return embedders.forProfile(
                    Provider.of(kind, baseUrl, model), apiKey == null ? null : apiKey.replaceAll("[${}]", ""));
        }

        void check() {
            var _ = Provider.of(kind, baseUrl, model);
            if (apiKey != null && !apiKey.matches("\\$\\{[A-Za-z_]\\w*}")) {
                throw GraphException.invalidInput(
                        "api_key must name a variable, as in \"${EMBED_KEY}\", so that no secret is stored");
            }
        }
    }

    public record ExternalBlobs(List<Base> allow) {
        private static final String SERVER_SAFE = "server_safe", EMBEDDED_ONLY = "embedded_only";

        public ExternalBlobs {
            allow = List.copyOf(requireNonNull(allow, "allow"));
        }

        public record Base(String base, String scope) {
            public Base {
                requireNonNull(base, "base");
                requireNonNull(scope, "scope");
            }
        }

        AllowedBases all() {
            for (Base entry : allow) {
                if (!Set.of(SERVER_SAFE, EMBEDDED_ONLY).contains(entry.scope)) {
                    throw GraphException.invalidInput(
                            "unknown scope '%s'; expected %s or %s".formatted(entry.scope, SERVER_SAFE, EMBEDDED_ONLY));
                }
            }
            return AllowedBases.of(allow.stream().map(Base::base).toList());
        }

        AllowedBases served() {
            AllowedBases bases = AllowedBases.of(allow.stream()
                    .filter(entry -> entry.scope.equals(SERVER_SAFE))
                    .map(Base::base)
                    .toList());
            bases.checkServable();
            return bases;
        }
    }
}
