package omnigraph.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import omnigraph.cluster.Deployment.EmbeddingProfile;
import omnigraph.cluster.Deployment.ExternalBlobs;
import omnigraph.cluster.Deployment.Resource;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.policy.Policy;
import org.jspecify.annotations.Nullable;

/** Compiles a deployment, whether from files or from a request, into the releases of a {@link Config}. */
final class Checker {
    static final String BAD_CONFIG = "invalid_config", BAD_QUERY = "query_parse_error";

    private static final String CLUSTER = "cluster";
    private static final List<String> RESERVED_IDS = List.of("policies", "healthz", "openapi", "graphs", CLUSTER);
    private static final int MAX_RESOURCES = 4096;
    private static final int SOURCES_MAX_BYTES = 8 << 20;

    private final Config config;
    private final Deployment deployment;
    private final SortedMap<String, Resource> declared;
    private final Map<String, String> places;

    /** The name of the policy of each graph, and of the cluster. */
    private final Map<String, String> bindings = new HashMap<>();

    Checker(Config config, Map<String, String> places) {
        this.config = config;
        this.deployment = config.deployment;
        this.declared = new TreeMap<>(deployment.resources());
        this.places = places;
    }

    void check() {
        if (!passes(BAD_CONFIG, "deployment", this::checkWhole)) {
            return;
        }
        under(Deployment.PROVIDER)
                .forEach((address, resource) -> passes("invalid_provider", address, () -> provider(address, resource)));
        under(Deployment.POLICY).forEach(this::policy);
        under(Deployment.GRAPH)
                .forEach((address, resource) -> passes(BAD_CONFIG, address, () -> graph(address, resource)));
        config.clusterPolicy = policyOf(CLUSTER);
        if (config.ok()) {
            for (String stray : Sets.difference(declared.keySet(), config.resources.keySet())) {
                config.findings.add(
                        Finding.error(BAD_CONFIG, stray, stray + " belongs to no graph, or is of an unknown kind"));
            }
        }
    }

    private void checkWhole() {
        if (deployment.version() != Deployment.VERSION) {
            throw GraphException.invalidInput("the only version is 1");
        }
        String root = deployment.canonicalRoot();
        if (root != null
                && !List.of(config.root.toString(), "file://" + config.root).contains(root)) {
            throw GraphException.invalidInput("its canonical_root is not this cluster's");
        }
        if (declared.size() > MAX_RESOURCES) {
            throw GraphException.limitExceeded("cluster_max_resources", MAX_RESOURCES, declared.size());
        }
        long bytes = deployment.sources().values().stream()
                .mapToLong(text -> text.getBytes(UTF_8).length)
                .sum();
        if (bytes > SOURCES_MAX_BYTES) {
            throw GraphException.limitExceeded("cluster_sources_max_bytes", SOURCES_MAX_BYTES, bytes);
        }
        deployment.sources().forEach((digest, text) -> {
            if (!ClusterJson.digest(text).equals(digest)) {
                throw GraphException.invalidInput(digest + " is not the SHA-256 of its source");
            }
        });
    }

    private void provider(String address, Resource resource) {
        EmbeddingProfile profile = resource.embeddingProfile();
        if (profile == null) {
            throw GraphException.invalidInput("embedding_profile is missing");
        }
        profile.check();
        config.resources.put(address, ClusterJson.digest(ClusterJson.text(profile)));
    }

    private void policy(String address, Resource resource) {
        try {
            Policy.parse(config.source(resource.digest()), fileOf(address));
        } catch (GraphException e) {
            config.findings.add(Finding.error("invalid_policy", address, e.getMessage()));
        }
        var scopes = new TreeSet<>(Objects.requireNonNullElse(resource.appliesTo(), List.<String>of()));
        passes("invalid_policy_binding", address, () -> bind(address, scopes));
        config.resources.put(address, ClusterJson.digest(resource.digest() + scopes));
    }

    private void bind(String address, Set<String> scopes) {
        if (scopes.isEmpty() || (scopes.contains(CLUSTER) && scopes.size() > 1)) {
            throw GraphException.invalidInput("a policy applies either to some graphs or to [cluster]");
        }
        for (String scope : scopes) {
            if (!scope.equals(CLUSTER) && !declared.containsKey(Deployment.GRAPH + scope)) {
                throw GraphException.invalidInput("no graph has the id '" + scope + "'");
            }
            String other = bindings.put(scope, address);
            if (other != null) {
                throw GraphException.invalidInput("'%s' has %s already, and takes only one".formatted(scope, other));
            }
        }
    }

    private void graph(String address, Resource graph) {
        String id = address.substring(Deployment.GRAPH.length());
        if (!id.matches("[A-Za-z0-9-]{1,64}") || RESERVED_IDS.contains(id)) {
            throw GraphException.invalidInput(
                    "'%s' cannot be a graph's id, which is 1 to 64 letters, digits and hyphens, and none of %s"
                            .formatted(id, String.join(", ", RESERVED_IDS)));
        }
        String provider = graph.embeddingProvider() == null ? null : Deployment.PROVIDER + graph.embeddingProvider();
        if (provider != null && !declared.containsKey(provider)) {
            throw GraphException.invalidInput("no embedding provider is named '" + graph.embeddingProvider() + "'");
        }
        ExternalBlobs blobs = graph.externalBlobPolicy();
        if (blobs != null && passes("invalid_external_blob_policy", address, blobs::all)) {
            passes("invalid_external_blob_policy", address, blobs::served);
            passes(
                    "external_blob_base_overlaps_storage_root",
                    address,
                    () -> blobs.all().checkApartFrom(config.root.toString()));
        }
        String schemaAddress = Deployment.SCHEMA + id;
        String schema = digestOf(schemaAddress);
        Map<String, String> queries = new TreeMap<>();
        passes(
                "schema_parse_error",
                schemaAddress,
                fileOf(schemaAddress),
                () -> queries(id, SchemaCompiler.compile(config.source(schema)).catalog(), queries));
        var release = new Release(
                schema,
                queries,
                policyOf(id),
                provider == null ? null : requireNonNull(declared.get(provider)).embeddingProfile(),
                blobs);
        config.releases.put(id, release);
        config.resources.putAll(release.resources(id));
        config.dependencies.put(
                address,
                Stream.concat(
                                Stream.of(schemaAddress),
                                Stream.concat(Stream.ofNullable(bindings.get(id)), Stream.ofNullable(provider)))
                        .toList());
    }

    private void queries(String id, Catalog catalog, Map<String, String> digests) {
        String prefix = Deployment.QUERY + id + ".";
        var compiler = new StoredQuery.Compiler(catalog, config::source);
        for (String address : under(prefix).keySet()) {
            String name = address.substring(prefix.length());
            digests.put(name, digestOf(address));
            config.dependencies.put(address, List.of(Deployment.SCHEMA + id));
            passes(BAD_QUERY, address, fileOf(address), () -> compiler.compile(name, digestOf(address)));
        }
    }

    private @Nullable String policyOf(String scope) {
        String address = bindings.get(scope);
        return address == null ? null : requireNonNull(declared.get(address)).digest();
    }

    private String digestOf(String address) {
        Resource resource = declared.get(address);
        String digest = resource == null ? null : resource.digest();
        if (digest == null) {
            throw GraphException.invalidInput("the digest of " + address + " is missing");
        }
        return digest;
    }

    private String fileOf(String address) {
        return places.getOrDefault(
                String.valueOf(requireNonNull(declared.get(address)).digest()), address);
    }

    private SortedMap<String, Resource> under(String prefix) {
        return declared.subMap(prefix, prefix + Character.MAX_VALUE);
    }

    private boolean passes(String code, String address, Runnable check) {
        return passes(code, address, places.getOrDefault(address, address), check);
    }

    private boolean passes(String code, String address, String place, Runnable check) {
        try {
            check.run();
            return true;
        } catch (GraphException e) {
            config.findings.add(Finding.error(code, address, e.at(place).getMessage()));
            return false;
        }
    }
}
