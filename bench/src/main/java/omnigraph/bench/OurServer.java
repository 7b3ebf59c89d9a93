package omnigraph.bench;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/** {@code bin/omnigraph serve} as it would be deployed: every request has its token and the policy checked. */
public record OurServer(Child process, URI graph, String authorization) implements AutoCloseable {
    /** The graph that {@link #init} makes in {@code folder}. */
    public static Path store(Path folder) {
        return folder.resolve("bench.omni");
    }

    public static void init(Path folder, String schema) throws IOException, InterruptedException {
        init(folder, schema, _ -> {});
    }

    public static void init(Path folder, String schema, Consumer<ProcessBuilder> adjust) throws IOException {
        ProcessBuilder init =
                omnigraph("init", store(folder), "--schema", Files.writeString(folder.resolve("schema.pg"), schema));
        adjust.accept(init);
        Child.run("omnigraph-init", init);
    }

    public static void load(Path folder, Path data, String... options) throws IOException, InterruptedException {
        load(folder, data, load -> load.command().addAll(List.of(options)));
    }

    public static void load(Path folder, Path data, Consumer<ProcessBuilder> adjust) throws IOException {
        ProcessBuilder load = omnigraph("load", "--target", store(folder), "--data", data, "--mode", "append");
        adjust.accept(load);
        Child.run("omnigraph-load", load);
    }

    public static OurServer start(Path folder, Settings settings, String... options) throws IOException {
        return start(
                folder, settings, policyFor("default"), serve -> serve.command().addAll(List.of(options)));
    }

    /** One rule, which lets these actors read and write. */
    public static String policyFor(String... actors) {
        return """
                version: 1
                groups: {clients: [%s]}
                rules:
                  - id: clients-read-and-write
                    allow: {actors: {group: clients}, actions: [read, change], branch_scope: any}
                """.formatted(String.join(", ", actors));
    }

    /** Its token is that of the actor {@code default}. */
    public static OurServer start(Path folder, Settings settings, String rules, Consumer<ProcessBuilder> adjust)
            throws IOException {
        Path policy = Files.writeString(folder.resolve("policy.yaml"), rules);
        String name = folder.getFileName() + "-server";
        String token = UUID.randomUUID().toString();
        ProcessBuilder serve = omnigraph("serve", store(folder), "--bind", "127.0.0.1:0", "--policy", policy);
        adjust.accept(serve);
        serve.environment().put("OMNIGRAPH_SERVER_BEARER_TOKEN", token);
        serve.environment()
                .merge("OMNIGRAPH_JAVA_OPTS", settings.recordingOptions(name), (user, ours) -> user + " " + ours);
        Child process = Child.conversing(name, serve);
        String address = process.await("OMNIGRAPH_LISTEN_ADDR=");
        return new OurServer(process, URI.create("http://" + address + "/graphs/bench/"), "Bearer " + token);
    }

    private static ProcessBuilder omnigraph(Object... args) {
        var command = new ArrayList<>(
                List.of(Workspace.PROJECT.resolve("bin/omnigraph").toString()));
        for (Object arg : args) {
            command.add(arg.toString());
        }
        return new ProcessBuilder(command);
    }

    @Override
    public void close() {
        process.close();
    }
}
