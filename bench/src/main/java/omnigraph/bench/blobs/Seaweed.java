package omnigraph.bench.blobs;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import omnigraph.bench.Child;
import omnigraph.bench.Workspace;

/** SeaweedFS's S3 gateway, with the rest of it in the same process. It is asked anonymously, which is its cheapest. */
final class Seaweed {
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

    private Seaweed() {}

    static boolean isInstalled() {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, "weed")));
    }

    static Origin serve(Path file, Path folder) throws IOException, InterruptedException {
        int port = Workspace.freePort();
        Path relative = Workspace.WORK.relativize(Files.createDirectories(folder));
        Path identities = Files.writeString(folder.resolve("s3.json"), """
                {"identities": [{"name": "anonymous", "actions": ["Admin", "Read", "Write"]}]}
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

        Child process = Child.listening("seaweedfs", builder, port);
        String bucket = "http://127.0.0.1:" + port + "/bench";
        new Origin("bucket", process, URI.create(bucket), Map.of()).put(BodyPublishers.noBody());
        var origin = new Origin("SeaweedFS", process, URI.create(bucket + "/" + file.getFileName()), Map.of());
        Thread.sleep(SETTLING);
        origin.put(BodyPublishers.ofFile(file));
        return origin;
    }
}
