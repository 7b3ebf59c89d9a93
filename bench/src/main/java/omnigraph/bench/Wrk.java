package omnigraph.bench;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Loads {@code server} with wrk. {@code script} names a file in bench/wrk, whose {@code init} gets the arguments. */
public record Wrk(
        Child server, URI url, int connections, Map<String, String> headers, String script, List<String> arguments)
        implements Contender {
    private static final Path SCRIPTS = Workspace.PROJECT.resolve("bench/wrk");

    public record Run(long answered, double slowestMicros, Sample sample) {}

    @Override
    public Sample measure(Duration length) throws IOException, InterruptedException {
        Sample sample = run(length).sample();
        server.settle();
        return sample;
    }

    /** Leaves the server no time to catch up afterwards. */
    public Run run(Duration length) throws IOException, InterruptedException {
        Path lua = Files.writeString(
                Workspace.WORK.resolve("wrk.lua"),
                Files.readString(SCRIPTS.resolve(script)) + Files.readString(SCRIPTS.resolve("summary.lua")));
        var command = new ArrayList<>(List.of(
                "wrk", "-t1", "-c" + connections, "-d" + length.toSeconds(), "--timeout=120", "--script=" + lua));
        headers.forEach((name, value) -> command.add("--header=" + name + ": " + value));
        command.addAll(List.of(url.toString(), "--"));
        command.addAll(arguments);

        Duration cpuBefore = server.cpu();
        try (var wrk = Child.conversing("wrk", new ProcessBuilder(command))) {
            long[] summary = Stream.of(wrk.await("SUMMARY ").split(" "))
                    .mapToLong(Long::parseLong)
                    .toArray();
            long micros = summary[0], requests = summary[1], bytes = summary[2], p99Micros = summary[3];
            long slowestMicros = summary[4], refused = summary[5], broken = summary[6];
            if (refused > 0 || broken > 0) {
                throw new IllegalStateException("%s: of %d requests, %d got an error status and %d a socket error"
                        .formatted(url, requests, refused, broken));
            }
            Duration cpu = server.cpu().minus(cpuBefore);
            return new Run(
                    requests,
                    (double) slowestMicros,
                    Sample.of(requests, bytes, Duration.ofNanos(micros * 1000), (double) p99Micros, cpu));
        }
    }
}
