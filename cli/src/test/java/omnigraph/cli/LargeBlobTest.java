package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import omnigraph.cli.Omnigraph.Running;
import omnigraph.cli.Omnigraph.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Blob eight times the server's heap, moved by curl. */
class LargeBlobTest {
    private static final int MIB = 1 << 20;
    /** A little over 2 GiB, so that its last offsets do not fit an int. */
    private static final long SIZE = 2049L * MIB;

    private static final String TOKEN = "a-token-for-tests";

    @TempDir
    Path folder;

    private final SplittableRandom random = new SplittableRandom(1);
    private Omnigraph omnigraph;
    private Path original;
    private String url;

    @Test
    void comesBackWholeInRangesAndResumed() throws Exception {
        original = writeOriginal();
        omnigraph = new Omnigraph(folder);
        omnigraph.init("media.omni", "node Film {\n  name: String @key\n  video: Blob?\n}\n");
        Path data = Files.writeString(folder.resolve("films.jsonl"), """
                {"type": "Film", "data": {"name": "long"}}
                """);
        omnigraph
                .run("load", "--target", "media.omni", "--data", data, "--mode", "append")
                .ok();
        Path policy = Files.writeString(folder.resolve("policy.yaml"), """
                version: 1
                groups: {all: [default]}
                rules:
                  - id: all
                    allow: {actors: {group: all}, actions: [read, change], branch_scope: any}
                """);
        // SHA-256 is several times slower without the optimizing compiler.
        omnigraph.jvmOptions("-Xmx256m", "-XX:TieredStopAtLevel=4").env("OMNIGRAPH_SERVER_BEARER_TOKEN", TOKEN);

        try (Server server = omnigraph.serve("media.omni", "--policy", policy)) {
            url = server.url("/graphs/media/blob?entity=node&type=Film&id=long&property=video")
                    .toString();
            String receipt = curl("--upload-file", original).finish().ok();
            assertThat(Omnigraph.JSON.readTree(receipt).path("size").asLong()).isEqualTo(SIZE);

            assertPrints(curl(), 0, SIZE);
            assertPrints(curl("--range", "-1000"), SIZE - 1000, 1000);
            for (int i = 0; i < 20; i++) {
                long length = random.nextLong(1, 2L << random.nextInt(24));
                long start = random.nextLong(SIZE - length);
                assertPrints(curl("--range", start + "-" + (start + length - 1)), start, length);
            }
            assertResumes();

            assertThat(server.stop().exitCode()).isZero();
        }
    }

    private void assertResumes() throws IOException, InterruptedException {
        Path copy = folder.resolve("copy.bin");
        try (Running killed = curl()) {
            Files.write(copy, killed.process().getInputStream().readNBytes(100 * MIB + 17));
        }
        String status = curl("--continue-at", "-", "--output", copy, "--write-out", "%{http_code}")
                .finish()
                .ok();

        assertThat(status).isEqualTo("206");
        assertThat(Files.mismatch(copy, original)).isEqualTo(-1);
    }

    private void assertPrints(Running curl, long start, long length) throws IOException, InterruptedException {
        try (curl;
                var expected = new RandomAccessFile(original.toFile(), "r")) {
            InputStream actual = curl.process().getInputStream();
            expected.seek(start);
            for (long done = 0; done < length; done += MIB) {
                byte[] block = new byte[(int) Math.min(MIB, length - done)];
                expected.readFully(block);
                assertThat(Arrays.mismatch(actual.readNBytes(block.length), block))
                        .as("the first wrong byte after %d", start + done)
                        .isEqualTo(-1);
            }
            assertThat(curl.finish().ok()).isEmpty();
        }
    }

    private Running curl(Object... options) throws IOException {
        var always = List.of("curl", "--disable", "-sS", "--fail", "--max-time", "300", "--oauth2-bearer", TOKEN, url);
        return omnigraph.exec(Stream.concat(always.stream(), Stream.of(options).map(Object::toString))
                .toList());
    }

    private Path writeOriginal() throws IOException {
        Path file = folder.resolve("original.bin");
        byte[] block = new byte[MIB];
        try (OutputStream out = Files.newOutputStream(file)) {
            for (long written = 0; written < SIZE; written += MIB) {
                random.nextBytes(block);
                out.write(block);
            }
        }
        return file;
    }
}
