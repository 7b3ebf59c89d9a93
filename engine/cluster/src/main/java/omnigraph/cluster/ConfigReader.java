package omnigraph.cluster;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import omnigraph.cluster.Deployment.EmbeddingProfile;
import omnigraph.cluster.Deployment.ExternalBlobs;
import omnigraph.cluster.Deployment.Resource;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.syntax.QueryDecl;
import omnigraph.compiler.syntax.Source;
import omnigraph.policy.YamlValue;
import omnigraph.policy.YamlValue.Fields;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;

/** Turns {@code cluster.yaml} and its files into a {@link Deployment}. What they mean is for the {@link Checker}. */
final class ConfigReader {
    static final String FILE = "cluster.yaml";

    private final Path folder;
    private final ConfigFiles files;
    private final Fields config;
    private final Map<String, Resource> resources = new HashMap<>();
    private final Map<String, String> sources = new HashMap<>();

    /** Where each address is declared, and the name of the file of each source's digest. */
    final Map<String, String> places = new HashMap<>();

    ConfigReader(Path folder) {
        this.folder = folder;
        files = new ConfigFiles(folder);
        config = YamlValue.parse(files.read(folder.resolve(FILE), folder.toString()), FILE)
                .fields("version", "metadata", "storage", "state", "providers", "graphs", "policies");
    }

    /** Where the cluster is stored. {@code target} is what the operator asked for, if anything. */
    Root root(@Nullable Root target) {
        YamlValue storage = config.optional("storage");
        Root asked = Roots.canonical(target == null ? Root.of(folder) : target);
        if (storage == null) {
            return asked;
        }
        Root root = Roots.canonical(parse(storage));
        if (target == null) {
            return root;
        }
        // By their text, since the target may carry other cloud settings than this process's.
        if (!asked.toString().equals(root.toString())) {
            throw new Refusal(
                    "storage_mismatch",
                    "%s: this is %s, but the target is %s".formatted(storage.place(), root, target));
        }
        return asked;
    }

    private Root parse(YamlValue storage) {
        String text = storage.text();
        try {
            Root root = Root.parse(text);
            return root instanceof Root.Folder(Path path) ? Root.of(folder.resolve(path)) : root;
        } catch (GraphException e) {
            throw storage.error(e.getMessage());
        }
    }

    Deployment read(Root root) {
        expect(config.required("version"), "1");
        ifPresent(config, "metadata", metadata -> text(metadata.fields("name"), "name"));
        ifPresent(config, "state", value -> {
            Fields state = value.fields("backend", "lock");
            ifPresent(state, "backend", backend -> expect(backend, "cluster"));
            ifPresent(state, "lock", lock -> expect(lock, "true", "false"));
        });
        ifPresent(
                config,
                "providers",
                providers -> ifPresent(
                        providers.fields("embedding"),
                        "embedding",
                        all -> all.entries().forEach(this::provider)));
        ifPresent(config, "graphs", all -> all.entries().forEach(this::graph));
        ifPresent(config, "policies", all -> all.entries().forEach(this::policy));
        return new Deployment(Deployment.VERSION, root.toString(), null, null, resources, sources);
    }

    private void provider(String name, YamlValue value) {
        Fields keys = value.fields("kind", "base_url", "model", "api_key");
        var profile = new EmbeddingProfile(
                text(keys, "kind"), text(keys, "base_url"), text(keys, "model"), text(keys, "api_key"));
        add(Deployment.PROVIDER + name, value, new Resource(null, null, null, profile, null));
    }

    private void graph(String id, YamlValue value) {
        Fields graph = value.fields("schema", "queries", "embedding_provider", "external_blobs");
        YamlValue blobs = graph.optional("external_blobs");
        add(
                Deployment.GRAPH + id,
                value,
                new Resource(
                        null,
                        null,
                        text(graph, "embedding_provider"),
                        null,
                        blobs == null ? null : externalBlobs(blobs)));
        YamlValue schema = graph.required("schema");
        add(Deployment.SCHEMA + id, schema, Resource.of(source(files.resolve(schema), schema)));
        ifPresent(graph, "queries", queries -> queries(Deployment.QUERY + id + ".", queries));
    }

    private static ExternalBlobs externalBlobs(YamlValue value) {
        return new ExternalBlobs(value.fields("allow").required("allow").items().stream()
                .map(item -> item.fields("base", "scope"))
                .map(entry -> new ExternalBlobs.Base(
                        entry.required("base").text(), entry.required("scope").text()))
                .toList());
    }

    private void queries(String prefix, YamlValue value) {
        if (value.isMapping()) {
            value.entries().forEach((name, entry) -> {
                YamlValue file = entry.fields("file").required("file");
                add(prefix + name, entry, Resource.of(source(files.resolve(file), file)));
            });
            return;
        }
        for (YamlValue item : value.isList() ? value.items() : List.of(value)) {
            files.queryFiles(item).forEach(file -> queriesOf(prefix, file, item));
        }
    }

    private void queriesOf(String prefix, Path file, YamlValue item) {
        String digest = source(file, item);
        List<QueryDecl> queries;
        try {
            queries = StoredQuery.declaredIn(new Source(requireNonNull(sources.get(digest))));
        } catch (GraphException e) {
            throw new Refusal(Checker.BAD_QUERY, e.at(files.name(file)).getMessage());
        }
        for (QueryDecl query : queries) {
            Resource earlier = resources.get(prefix + query.name().text());
            if (earlier != null) {
                throw new Refusal(
                        "duplicate_query_name",
                        "%s: the query '%s' is in %s and again in %s"
                                .formatted(
                                        item.place(),
                                        query.name().text(),
                                        places.get(earlier.digest()),
                                        files.name(file)));
            }
            add(prefix + query.name().text(), item, Resource.of(digest));
        }
    }

    private void policy(String name, YamlValue value) {
        Fields policy = value.fields("file", "applies_to");
        YamlValue file = policy.required("file"), scopes = policy.required("applies_to");
        List<String> appliesTo = scopes.items().stream().map(YamlValue::text).toList();
        add(
                Deployment.POLICY + name,
                scopes,
                new Resource(source(files.resolve(file), file), appliesTo, null, null, null));
    }

    private String source(Path file, YamlValue asker) {
        String text = files.read(file, asker.place());
        String digest = ClusterJson.digest(text);
        sources.put(digest, text);
        places.putIfAbsent(digest, files.name(file));
        return digest;
    }

    private void add(String address, YamlValue declaration, Resource resource) {
        resources.put(address, resource);
        places.put(address, declaration.place());
    }

    private static void expect(YamlValue value, String... words) {
        if (!List.of(words).contains(value.text().toLowerCase(Locale.ROOT))) {
            throw value.error("expected " + String.join(" or ", words));
        }
    }

    private static @Nullable String text(Fields fields, String key) {
        YamlValue value = fields.optional(key);
        return value == null ? null : value.text();
    }

    private static void ifPresent(Fields fields, String key, Consumer<YamlValue> read) {
        Optional.ofNullable(fields.optional(key)).ifPresent(read);
    }
}
