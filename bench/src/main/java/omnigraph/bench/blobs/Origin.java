package omnigraph.bench.blobs;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import omnigraph.bench.Child;
import omnigraph.bench.Contender;
import omnigraph.bench.OurServer;
import omnigraph.bench.Sample;
import omnigraph.bench.Seaweed;
import omnigraph.bench.Wrk;

/** A running server, and the request that gets the file from it. */
public record Origin(String name, Child process, URI url, Map<String, String> headers) implements AutoCloseable {
    private static final int RANGE_CONNECTIONS = 32;
    private static final int VERIFIED_RANGES = 50;
    private static final int BLOCK_BYTES = 1 << 20;
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public static Origin of(OurServer server) {
        return new Origin(
                "OmniGraph",
                server.process(),
                server.graph().resolve("blob?entity=node&type=File&id=random&property=content"),
                Map.of("Authorization", server.authorization()));
    }

    /** Where the store would have the file. */
    static Origin of(Seaweed store, Path file) {
        return new Origin(
                "SeaweedFS", store.process(), URI.create(store.bucket() + "/" + file.getFileName()), Map.of());
    }

    public Contender ranges(int length, long size) {
        return new Wrk(process, url, RANGE_CONNECTIONS, headers, "random-range.lua", List.of("" + length, "" + size));
    }

    /** Counted by bytes, since the downloads still running when time is up are a large part of so few. */
    Contender whole(long size, int connections) {
        var wrk = new Wrk(process, url, connections, headers, "whole.lua", List.of());
        return length -> {
            Duration cpuBefore = process.cpu();
            Sample finished = wrk.run(length).sample();
            Duration cpu = process.cpu().minus(cpuBefore);
            process.settle();
            double perSecond = finished.bytesPerSecond() / size;
            double cpuMicros = cpu.toNanos() / 1e3 / (perSecond * length.toSeconds());
            return new Sample(perSecond, finished.bytesPerSecond(), finished.p99Micros(), cpuMicros);
        };
    }

    public void put(Path file) throws IOException, InterruptedException {
        put(HttpRequest.BodyPublishers.ofFile(file));
    }

    void put(HttpRequest.BodyPublisher body) throws IOException, InterruptedException {
        HttpResponse<String> response = HTTP.send(request().PUT(body).build(), BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException("PUT %s: %d %s".formatted(url, response.statusCode(), response.body()));
        }
    }

    /** Compares the whole and some ranges with the file, which also warms the page cache. */
    public void verify(Path file) throws IOException, InterruptedException {
        long size = Files.size(file);
        expect(request(), 200, file, 0, size);
        var random = new SplittableRandom(2);
        for (int i = 0; i < VERIFIED_RANGES; i++) {
            int length = 1 << random.nextInt(21);
            long start = random.nextLong(size - length);
            expect(request().header("Range", "bytes=" + start + "-" + (start + length - 1)), 206, file, start, length);
        }
    }

    private void expect(HttpRequest.Builder request, int status, Path file, long start, long length)
            throws IOException, InterruptedException {
        HttpResponse<InputStream> response = HTTP.send(request.build(), BodyHandlers.ofInputStream());
        try (InputStream actual = response.body();
                InputStream expected = Files.newInputStream(file)) {
            expected.skipNBytes(start);
            boolean same = response.statusCode() == status;
            for (long left = length; same && left > 0; left -= BLOCK_BYTES) {
                int block = (int) Math.min(left, BLOCK_BYTES);
                same = Arrays.equals(actual.readNBytes(block), expected.readNBytes(block));
            }
            if (!same || actual.read() >= 0) {
                throw new IllegalStateException("%s gave a wrong answer (status %d) for %d bytes at %d"
                        .formatted(name, response.statusCode(), length, start));
            }
        }
    }

    private HttpRequest.Builder request() {
        HttpRequest.Builder request = HttpRequest.newBuilder(url);
        headers.forEach(request::header);
        return request;
    }

    @Override
    public void close() {
        process.close();
    }
}
