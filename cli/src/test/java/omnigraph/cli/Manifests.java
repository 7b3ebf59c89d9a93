package omnigraph.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import omnigraph.storage.Programs;
import org.yaml.snakeyaml.Yaml;

/** The resources of one overlay in k8s/, as Kustomize renders them. */
record Manifests(List<JsonNode> resources) {
    static Manifests render(String overlay, Path folder) throws IOException, InterruptedException {
        String source = Omnigraph.PROJECT.resolve("k8s").resolve(overlay).toString();
        String yaml = new Omnigraph(folder)
                .exec(List.of(Programs.require("kustomize").toString(), "build", source))
                .finish()
                .ok();
        List<JsonNode> resources = new ArrayList<>();
        new Yaml().loadAll(yaml).forEach(resource -> resources.add(Omnigraph.JSON.valueToTree(resource)));
        return new Manifests(resources);
    }

    List<JsonNode> all(String kind) {
        return resources.stream()
                .filter(resource -> resource.get("kind").asText().equals(kind))
                .toList();
    }

    JsonNode only(String kind) {
        return all(kind).getFirst();
    }

    JsonNode named(String kind, JsonNode name) {
        return all(kind).stream()
                .filter(resource -> resource.at("/metadata/name").equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + kind + " is named " + name));
    }
}
