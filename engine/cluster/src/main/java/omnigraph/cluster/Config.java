package omnigraph.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;

/** A deployment and what checking it found. Unless it is {@link #ok}, only the findings mean anything. */
public final class Config {
    final Root root;
    final Deployment deployment;
    final List<Finding> findings = new ArrayList<>();

    /** Digests by address, as the ledger will hold them. */
    final SortedMap<String, String> resources = new TreeMap<>();

    final SortedMap<String, Release> releases = new TreeMap<>();
    final SortedMap<String, List<String>> dependencies = new TreeMap<>();

    @Nullable
    String clusterPolicy;

    public record Validation(
            boolean ok,
            List<String> resources,
            Map<String, String> resourceDigests,
            Map<String, List<String>> dependencies,
            List<Finding> diagnostics) {}

    private Config(Root root, Deployment deployment) {
        this.root = root;
        this.deployment = deployment;
    }

    /** Reads {@code cluster.yaml} in this folder, and touches no cluster. */
    public static Config read(Path folder, @Nullable Root target) {
        try {
            var reader = new ConfigReader(folder.toAbsolutePath().normalize());
            Root root = reader.root(target);
            return checked(root, reader.read(root), reader.places);
        } catch (Refusal | GraphException e) {
            var config = new Config(
                    Root.of(folder), new Deployment(Deployment.VERSION, null, null, null, Map.of(), Map.of()));
            config.findings.add(Finding.error(
                    e instanceof Refusal refusal ? refusal.code : Checker.BAD_CONFIG,
                    ConfigReader.FILE,
                    String.valueOf(e.getMessage())));
            return config;
        }
    }

    /** The storage root that a place stands for: where its {@code cluster.yaml} says, or else the place itself. */
    public static Root rootOf(Root place, @Nullable Root target) {
        if (!(place instanceof Root.Folder(Path folder)) || !Files.exists(folder.resolve(ConfigReader.FILE))) {
            return target == null ? place : target;
        }
        try {
            return new ConfigReader(folder.toAbsolutePath().normalize()).root(target);
        } catch (Refusal e) {
            throw GraphException.invalidInput(String.valueOf(e.getMessage()));
        }
    }

    static Config checked(Root root, Deployment deployment, Map<String, String> places) {
        var config = new Config(root, deployment);
        new Checker(config, places).check();
        return config;
    }

    public boolean ok() {
        return Finding.allowGoingOn(findings);
    }

    public Root root() {
        return root;
    }

    /** As a server takes it. It names no storage root, which may be mounted elsewhere there. */
    public Deployment deployment() {
        return new Deployment(Deployment.VERSION, null, digest(), null, deployment.resources(), deployment.sources());
    }

    public Validation validation() {
        return new Validation(ok(), List.copyOf(resources.keySet()), resources, dependencies, findings);
    }

    String digest() {
        return ClusterJson.digest(ClusterJson.text(resources));
    }

    String source(@Nullable String digest) {
        String text = digest == null ? null : deployment.sources().get(digest);
        if (text == null) {
            throw GraphException.invalidInput("no source has the digest " + digest);
        }
        return text;
    }
}
