package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import omnigraph.cli.Omnigraph.Running;
import omnigraph.storage.Ports;

/** A server's process, which comes back on the same ports. Closing it kills it. */
final class Replica implements AutoCloseable {
    /** As conf/haproxy.cfg names it. */
    final String name;

    final int port = Ports.free();

    private final int metricsPort = Ports.free();
    private final Omnigraph omnigraph;
    private final List<Running> lives = new ArrayList<>();

    /** The surroundings name the cluster. */
    Replica(String name, Omnigraph omnigraph) {
        this.name = name;
        this.omnigraph = omnigraph;
    }

    void start() throws IOException {
        lives.add(
                omnigraph.start("serve", "--bind", "127.0.0.1:" + port, "--metrics-bind", "127.0.0.1:" + metricsPort));
    }

    void awaitReady() throws IOException {
        var _ = Omnigraph.listening(lives.getLast());
    }

    /** Sends SIGTERM, and returns the exit code. */
    int stop() throws InterruptedException {
        lives.getLast().process().toHandle().destroy();
        return lives.getLast().exitCode();
    }

    void signal(String signal) throws IOException, InterruptedException {
        omnigraph
                .exec(List.of(
                        "kill",
                        "-" + signal,
                        Long.toString(lives.getLast().process().pid())))
                .finish()
                .ok();
    }

    boolean isSendingADownload() throws IOException {
        try (InputStream metrics = URI.create("http://127.0.0.1:" + metricsPort + "/metrics")
                .toURL()
                .openStream()) {
            return !new String(metrics.readAllBytes(), UTF_8)
                    .contains("omnigraph_admission_in_flight{lane=\"download\"} 0.0");
        }
    }

    String log() throws IOException {
        var log = new StringBuilder();
        for (Running life : lives) {
            log.append("--- ").append(name).append('\n').append(Files.readString(life.errors()));
        }
        return log.toString();
    }

    @Override
    public void close() {
        lives.forEach(Running::close);
    }
}
