package omnigraph.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import omnigraph.cli.Omnigraph.Running;
import omnigraph.storage.Ports;

/** Runs a pod's containers as plain processes. Its volumes are folders, and its ports are free ones on loopback. */
final class Pod {
    private final Manifests manifests;
    private final JsonNode spec;
    private final Image image;
    private final Path folder;
    private final Map<String, String> secrets;
    private final Map<Integer, Integer> ports = new HashMap<>();

    /** {@code secrets} has the values of the Secret's keys. */
    Pod(Manifests manifests, String kind, Image image, Path folder, Map<String, String> secrets) throws IOException {
        this.manifests = manifests;
        this.spec = manifests.only(kind).at("/spec/template/spec");
        this.image = image;
        this.folder = Files.createTempDirectory(folder, kind);
        this.secrets = secrets;
        Files.createDirectory(outsideVolumes());
        for (JsonNode volume : spec.get("volumes")) {
            fill(Files.createDirectory(this.folder.resolve(volume.get("name").asText())), volume);
        }
    }

    JsonNode spec() {
        return spec;
    }

    /** The home and working folder, which stand for the read-only root. */
    Path outsideVolumes() {
        return folder.resolve("root");
    }

    int hostPort(int containerPort) {
        return ports.computeIfAbsent(containerPort, _ -> Ports.free());
    }

    Map<String, String> environment(JsonNode container) {
        Map<String, String> variables = new HashMap<>(image.environment());
        for (JsonNode source : container.path("envFrom")) {
            JsonNode data = manifests
                    .named("ConfigMap", source.at("/configMapRef/name"))
                    .get("data");
            data.properties()
                    .forEach(entry ->
                            variables.put(entry.getKey(), entry.getValue().asText()));
        }
        for (JsonNode variable : container.path("env")) {
            variables.put(
                    variable.get("name").asText(),
                    secrets.get(variable.at("/valueFrom/secretKeyRef/key").asText()));
        }
        return variables;
    }

    /** {@code store} has the variables that put a test's store in place of the cloud. */
    Running start(JsonNode container, Map<String, String> store) throws IOException {
        Map<String, String> variables = environment(container);
        variables.putAll(store);
        UnaryOperator<String> onHost = text -> onHost(container, text);

        List<String> command = container.has("command") ? new ArrayList<>() : entrypoint(onHost.apply("/tmp"));
        for (String word : Iterables.concat(texts(container.path("command")), texts(container.path("args")))) {
            command.add(Pattern.compile("\\$\\((\\w+)\\)")
                    .matcher(onHost.apply(word))
                    .replaceAll(name -> variables.get(name.group(1))));
        }

        var surroundings = new Omnigraph(folder);
        variables.forEach((name, value) -> surroundings.env(name, onHost.apply(value)));
        command.addAll(
                0, List.of("env", "-C", outsideVolumes().toString(), "-u", "XDG_CACHE_HOME", "-u", "OMNIGRAPH_HOME"));
        return surroundings.exec(command);
    }

    /** With this build's classes in place of the jar. */
    private List<String> entrypoint(String temporary) throws IOException {
        List<String> words = image.words("ENTRYPOINT");
        List<String> command = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", words.getFirst())
                .toString()));
        command.addAll(words.subList(1, words.indexOf("-jar")));
        command.addAll(
                List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + temporary, "-Duser.home=" + outsideVolumes()));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        return command;
    }

    private String onHost(JsonNode container, String text) {
        Map<String, String> mounts = new HashMap<>();
        for (JsonNode mount : container.get("volumeMounts")) {
            mounts.put(
                    mount.get("mountPath").asText(),
                    folder.resolve(mount.get("name").asText()).toString());
        }
        String paths = "(?<=^|[ =])(" + String.join("|", mounts.keySet()) + ")(?=$|[ ;/])";
        return Pattern.compile(paths + "|0\\.0\\.0\\.0:(\\d+)")
                .matcher(text)
                .replaceAll(found -> found.group(1) != null
                        ? Matcher.quoteReplacement(mounts.get(found.group(1)))
                        : "127.0.0.1:" + hostPort(Integer.parseInt(found.group(2))));
    }

    /** As the kubelet does: any user can write to an emptyDir, and a ConfigMap's files are links. */
    private void fill(Path mount, JsonNode volume) throws IOException {
        if (volume.has("emptyDir")) {
            Files.setPosixFilePermissions(mount, PosixFilePermissions.fromString("rwxrwxrwx"));
            return;
        }
        Path hidden = Files.createDirectory(mount.resolve("..data"));
        JsonNode files =
                manifests.named("ConfigMap", volume.at("/configMap/name")).get("data");
        for (Map.Entry<String, JsonNode> file : files.properties()) {
            Files.createSymbolicLink(
                    mount.resolve(file.getKey()),
                    Files.writeString(
                            hidden.resolve(file.getKey()), file.getValue().asText()));
        }
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }
}
