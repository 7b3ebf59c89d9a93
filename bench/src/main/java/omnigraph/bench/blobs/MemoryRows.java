package omnigraph.bench.blobs;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import omnigraph.bench.Child;
import omnigraph.bench.Settings;

/**
 * How far the memory of a newly started server rises above idle.
 *
 * @param scattered whether each download starts at a place of its own, so that none finds what another has fetched
 */
record MemoryRows(Starter starter, Path file, boolean scattered, Settings settings) {
    private static final int SLOW_CLIENTS = 1_000;
    private static final int SIP_BYTES = 16 << 10;
    private static final Duration BETWEEN_SIPS = Duration.ofMillis(100);
    private static final int UPLOADED_COPIES = 5;
    private static final long TARGET_MIB = 256;
    private static final Duration BETWEEN_SAMPLES = Duration.ofMillis(20);

    interface Starter {
        Origin start() throws IOException;
    }

    private interface Work {
        void run(Origin ours) throws IOException, InterruptedException;
    }

    /** The lines of a Markdown table. */
    List<String> measure() throws IOException, InterruptedException {
        List<String> lines = new ArrayList<>(List.of(
                "",
                "MiB above idle, at the peak. Mapped files are page cache, which the kernel shares and takes back.",
                "",
                "| Work | Idle | Own memory | With mapped files | Target | |",
                "|---|--:|--:|--:|--:|---|"));
        List<String> names = names();
        row(lines, names.get(0), this::downloadSlowly);
        row(lines, names.get(1), this::upload);
        return lines;
    }

    List<String> names() throws IOException {
        long mebibytes = Files.size(file) >> 20;
        return List.of(
                "memory, %,d slow downloads of %,d MiB".formatted(SLOW_CLIENTS, mebibytes),
                "memory, an upload of %,d MiB".formatted(UPLOADED_COPIES * mebibytes));
    }

    private void row(List<String> lines, String name, Work work) throws IOException, InterruptedException {
        if (!settings.selects(name)) {
            return;
        }
        try (Origin ours = starter.start()) {
            Child server = ours.process();
            long idleOwn = server.mebibytes("RssAnon"), idleAll = server.mebibytes("VmRSS");
            long own = 0, all = 0;
            var task = new FutureTask<>(() -> {
                work.run(ours);
                return name;
            });
            for (Thread worker = Thread.ofPlatform().start(task); !worker.join(BETWEEN_SAMPLES); ) {
                own = Math.max(own, server.mebibytes("RssAnon") - idleOwn);
                all = Math.max(all, server.mebibytes("VmRSS") - idleAll);
            }
            lines.add("| %s | %d | %d | %d | %d | %s |"
                    .formatted(task.get(), idleOwn, own, all, TARGET_MIB, own <= TARGET_MIB ? "met" : "missed"));
        } catch (ExecutionException e) {
            throw new IllegalStateException(name + " failed", e.getCause());
        }
    }

    private void downloadSlowly(Origin ours) throws IOException, InterruptedException {
        long stride = scattered ? Files.size(file) * 9 / 10 / SLOW_CLIENTS : 0;
        List<Socket> clients = new ArrayList<>();
        try {
            while (clients.size() < SLOW_CLIENTS) {
                long start = clients.size() * stride;
                clients.add(new Socket());
                beginDownload(clients.getLast(), ours, start);
            }
            for (Socket client : clients) {
                awaitAnswer(client);
            }
            Instant end = Instant.now().plus(settings.measurement().multipliedBy(settings.rounds()));
            for (long left = Files.size(file) - stride * SLOW_CLIENTS;
                    left > SIP_BYTES && Instant.now().isBefore(end);
                    left -= SIP_BYTES) {
                for (Socket client : clients) {
                    client.getInputStream().skipNBytes(SIP_BYTES);
                }
                Thread.sleep(BETWEEN_SIPS);
            }
        } finally {
            for (Socket client : clients) {
                client.close();
            }
        }
    }

    private static void beginDownload(Socket client, Origin ours, long start) throws IOException {
        var url = ours.url();
        // A slow link holds little, and here the clients' buffers come from the server's kernel.
        client.setReceiveBufferSize(4 * SIP_BYTES);
        client.connect(new InetSocketAddress(url.getHost(), url.getPort()));
        var head = new StringBuilder(
                "GET %s?%s HTTP/1.1\r\nHost: %s\r\n".formatted(url.getPath(), url.getQuery(), url.getAuthority()));
        ours.headers().forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
        client.getOutputStream().write((head + "Range: bytes=" + start + "-\r\n\r\n").getBytes(US_ASCII));
    }

    private static void awaitAnswer(Socket client) throws IOException {
        String expected = "HTTP/1.1 206";
        String status = new String(client.getInputStream().readNBytes(expected.length()), US_ASCII);
        if (!status.equals(expected)) {
            throw new IOException("a download got " + status);
        }
    }

    private void upload(Origin ours) throws IOException, InterruptedException {
        ours.put(BodyPublishers.concat(Collections.nCopies(UPLOADED_COPIES, BodyPublishers.ofFile(file))
                .toArray(BodyPublisher[]::new)));
    }
}
