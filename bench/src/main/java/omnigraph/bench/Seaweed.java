package omnigraph.bench;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** SeaweedFS's S3 gateway, with the rest of it in the same process. As a peer it is asked anonymously, which is its cheapest. */
public record Seaweed(Child process, int port) implements AutoCloseable {
    private static final String BUCKET = "bench";

    private static final List<String> OTHER_PORTS = List.of(
            "master.port",
            "master.port.grpc",
            "volume.port",
            "volume.port.grpc",
            "filer.port",
            "filer.port.grpc",
            "s3.port.grpc");

    /** A new master waits this long for volume servers before it makes volumes, and an upload meanwhile fails. */
    private static final Duration SETTLING = Duration.ofSeconds(16);

    public static boolean isInstalled() {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, "weed")));
    }

    public static Seaweed start(Path folder) throws IOException, InterruptedException {
        int port = Workspace.freePort();
        Path relative = Workspace.WORK.relativize(Files.createDirectories(folder));
        Path identities = Files.writeString(folder.resolve("s3.json"), """
                {"identities": [
                  {"name": "anonymous", "actions": ["Admin", "Read", "Write"]},
                  {"name": "bench", "credentials": [{"accessKey": "bench", "secretKey": "bench"}], "actions": ["Admin"]}]}
                """);
        var command = new ArrayList<>(List.of(
                "weed",
                "server",
                "-dir=" + folder,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.peers=none",
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=1024",
                "-volume.max=32",
                "-volume.preStopSeconds=0",
                // A socket's path has at most 108 bytes.
                "-filer.localSocket=" + relative.resolve("filer.sock"),
                "-s3.localSocket=" + relative.resolve("s3.sock"),
                "-s3",
                "-s3.config=" + identities,
                "-s3.port.iceberg=0",
                "-s3.port=" + port));
        for (String option : OTHER_PORTS) {
            command.add("-" + option + "=" + Workspace.freePort());
        }
        var builder = new ProcessBuilder(command);
        // It would take these for its own administrator's credentials.
        builder.environment().keySet().removeIf(name -> name.startsWith("AWS_"));

        var store = new Seaweed(Child.listening("seaweedfs", builder, port), port);
        try (HttpClient http = HttpClient.newHttpClient()) {
            var makeBucket = HttpRequest.newBuilder(store.bucket())
                    .version(HttpClient.Version.HTTP_1_1)
                    .PUT(BodyPublishers.noBody());
            int status =
                    http.send(makeBucket.build(), BodyHandlers.discarding()).statusCode();
            if (status != 200) {
                throw new IOException("SeaweedFS refused to make a bucket, with the status " + status);
            }
        }
        Thread.sleep(SETTLING);
        return store;
    }

    public URI bucket() {
        return URI.create("http://127.0.0.1:" + port + "/" + BUCKET);
    }

    /** Points one of {@link OurServer}'s commands at this store instead of {@code folder}, which gets its cache. */
    public void keepGraph(Path folder, ProcessBuilder command) {
        Path local = OurServer.store(folder);
        String root = "s3://%s/%s/%s".formatted(BUCKET, folder.getFileName(), local.getFileName());
        Collections.replaceAll(command.command(), local.toString(), root);
        Map<String, String> environment = command.environment();
        environment.keySet().removeIf(name -> name.startsWith("AWS_"));
        environment.putAll(environment());
        environment.put("OMNIGRAPH_CACHE_DIR", folder.resolve("cache").toString());
    }

    public Map<String, String> environment() {
        return Map.of(
                "AWS_ENDPOINT_URL_S3", "http://127.0.0.1:" + port,
                "AWS_ALLOW_HTTP", "true",
                "AWS_REGION", "us-east-1",
                "AWS_ACCESS_KEY_ID", "bench",
                "AWS_SECRET_ACCESS_KEY", "bench",
                "AWS_EC2_METADATA_DISABLED", "true");
    }

    @Override
    public void close() {
        process.close();
    }
}
