package omnigraph.bench;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Loads {@code server} with wrk. {@code script} names files in bench/wrk; the first's {@code init} gets the arguments. */
public record Wrk(
        Child server, URI url, int connections, Map<String, String> headers, String script, List<String> arguments)
        implements Contender {
    private static final Path SCRIPTS = Workspace.PROJECT.resolve("bench/wrk");

    /** {@code refused} counts the answers with an error status. */
    public record Run(long answered, long refused, double medianMicros, double slowestMicros, Sample sample) {
        public Run requireServed() {
            if (refused > 0) {
                throw new IllegalStateException("of %d requests, %d got an error status".formatted(answered, refused));
            }
            return this;
        }
    }

    public record Running(Wrk load, Child wrk, Path lua, Duration cpuBefore) implements AutoCloseable {
        public Run finish() throws IOException {
            long[] summary = Stream.of(wrk.await("SUMMARY ").split(" "))
                    .mapToLong(Long::parseLong)
                    .toArray();
            long micros = summary[0], requests = summary[1], bytes = summary[2], medianMicros = summary[3];
            long p99Micros = summary[4], slowestMicros = summary[5], refused = summary[6], broken = summary[7];
            if (broken > 0) {
                throw new IllegalStateException(
                        "%s: of %d requests, %d got a socket error".formatted(load.url, requests, broken));
            }
            Duration cpu = load.server.cpu().minus(cpuBefore);
            return new Run(
                    requests,
                    refused,
                    (double) medianMicros,
                    (double) slowestMicros,
                    Sample.of(requests, bytes, Duration.ofNanos(micros * 1000), (double) p99Micros, cpu));
        }

        @Override
        public void close() throws IOException {
            wrk.close();
            Files.delete(lua);
        }
    }

    /** The same with one more script. */
    public Wrk then(String next) {
        return new Wrk(server, url, connections, headers, script + " " + next, arguments);
    }

    @Override
    public Sample measure(Duration length) throws IOException, InterruptedException {
        Sample sample = run(length).sample();
        server.settle();
        return sample;
    }

    /** Leaves the server no time to catch up afterwards. */
    public Run run(Duration length) throws IOException, InterruptedException {
        try (Running running = start(length, List.of())) {
            return running.finish().requireServed();
        }
    }

    /** The launcher is a command that goes before wrk, or nothing. */
    public Running start(Duration length, List<String> launcher) throws IOException {
        Path lua = Files.createTempFile(Workspace.WORK, "wrk", ".lua");
        for (String part : (script + " summary.lua").split(" ", -1)) {
            Files.write(lua, Files.readAllBytes(SCRIPTS.resolve(part)), StandardOpenOption.APPEND);
        }
        var command = new ArrayList<>(launcher);
        command.addAll(List.of(
                "wrk", "-t1", "-c" + connections, "-d" + length.toSeconds(), "--timeout=120", "--script=" + lua));
        headers.forEach((name, value) -> command.add("--header=" + name + ": " + value));
        command.addAll(List.of(url.toString(), "--"));
        command.addAll(arguments);
        Duration cpuBefore = server.cpu();
        return new Running(this, Child.conversing("wrk", new ProcessBuilder(command)), lua, cpuBefore);
    }
}
