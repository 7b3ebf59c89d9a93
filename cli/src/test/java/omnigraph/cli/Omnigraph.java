package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the command line in real processes, with a test's folder as their working folder and their home. */
final class Omnigraph {
    static final ObjectMapper JSON = new ObjectMapper();
    static final Path PROJECT = Path.of(System.getProperty("project.root"));

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final String LISTENING = "OMNIGRAPH_LISTEN_ADDR=";

    private final Path folder;
    private final List<String> jvmOptions = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();

    Omnigraph(Path folder) {
        this.folder = folder;
    }

    Omnigraph jvmOptions(String... options) {
        jvmOptions.addAll(List.of(options));
        return this;
    }

    Omnigraph env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    record Result(int exitCode, String out, String err) {
        /** Standard output, after checking the exit code. */
        String ok() {
            assertThat(exitCode).as(err).isZero();
            return out;
        }

        JsonNode json() throws IOException {
            return JSON.readTree(out);
        }
    }

    /** A process whose stderr goes to {@code errors}. Closing it kills it. */
    record Running(Process process, Path errors) implements AutoCloseable {
        /** Ends its input, and waits for it to end. */
        Result finish() throws IOException, InterruptedException {
            process.getOutputStream().close();
            String out = process.inputReader().readAllAsString();
            return new Result(exitCode(), out, Files.readString(errors));
        }

        int exitCode() throws InterruptedException {
            assertThat(process.waitFor(PATIENCE)).as("the process ends").isTrue();
            return process.exitValue();
        }

        /** Reads standard output up to and including a line that starts with {@code prefix}. */
        List<String> linesThrough(String prefix) throws IOException {
            var lines = new ArrayList<String>();
            for (String line; (line = process.inputReader().readLine()) != null; ) {
                lines.add(line);
                if (line.startsWith(prefix)) {
                    return lines;
                }
            }
            throw new AssertionError("no line starts with " + prefix + ": " + lines + Files.readString(errors));
        }

        @Override
        public void close() {
            process.destroyForcibly().onExit().join();
        }
    }

    /** {@code address} is host:port. Closing it kills it. */
    record Server(Running running, String address) implements AutoCloseable {
        URI url(String path) {
            return URI.create("http://" + address + path);
        }

        /** POSTs a body. {@code headers} are names and values in turn. */
        HttpResponse<String> send(String path, String contentType, String body, String... headers)
                throws IOException, InterruptedException {
            var request = HttpRequest.newBuilder(url(path)).timeout(PATIENCE).header("Content-Type", contentType);
            for (int i = 0; i < headers.length; i += 2) {
                request.header(headers[i], headers[i + 1]);
            }
            return HTTP.send(request.POST(BodyPublishers.ofString(body)).build(), BodyHandlers.ofString());
        }

        /** The reply to a request that must succeed. */
        JsonNode post(String path, String contentType, String body) throws IOException, InterruptedException {
            HttpResponse<String> response = send(path, contentType, body);
            assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
            return JSON.readTree(response.body());
        }

        JsonNode post(String path, String json) throws IOException, InterruptedException {
            return post(path, "application/json", json);
        }

        /** The rows of the query that has this text between its braces. */
        JsonNode rows(String graph, String body) throws IOException, InterruptedException {
            String request = JSON.writeValueAsString(Map.of("query", "query q() { " + body + " }"));
            return post("/graphs/" + graph + "/query", request).get("rows");
        }

        /** Sends SIGTERM. */
        Result stop() throws IOException, InterruptedException {
            running.process().toHandle().destroy();
            return running.finish();
        }

        /** Sends SIGKILL. */
        void kill() {
            running.close();
        }

        @Override
        public void close() {
            kill();
        }
    }

    Result run(Object... args) throws IOException, InterruptedException {
        try (Running running = start(args)) {
            return running.finish();
        }
    }

    /** Creates the graph {@code name} in the folder. */
    void init(String name, String schema) throws IOException, InterruptedException {
        run("init", name, "--schema", Files.writeString(folder.resolve("schema.pg"), schema))
                .ok();
    }

    /** Runs {@code serve} with these arguments on a free loopback port. */
    Server serve(Object... args) throws IOException {
        return listening(start(Stream.concat(Stream.of("serve", "--bind", "127.0.0.1:0"), Stream.of(args))
                .toArray()));
    }

    static Server listening(Running running) throws IOException {
        return new Server(running, running.linesThrough(LISTENING).getLast().substring(LISTENING.length()));
    }

    Running start(Object... args) throws IOException {
        return exec(command(args));
    }

    List<String> command(Object... args) {
        var command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        // Most of these processes live for a second or two.
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        Stream.of(args).map(Object::toString).forEach(command::add);
        return command;
    }

    /** Starts any other program in the same surroundings. */
    Running exec(List<String> command) throws IOException {
        Path errors = Files.createTempFile(folder, "stderr", ".log");
        var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectError(errors.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("(?i)OMNIGRAPH_.*|.*_proxy"));
        builder.environment().put("OMNIGRAPH_HOME", folder.resolve("home").toString());
        builder.environment().putAll(environment);
        return new Running(builder.start(), errors);
    }
}
