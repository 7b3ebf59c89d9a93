package omnigraph.dataplane;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static omnigraph.dataplane.TestServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.util.ResourceLeakDetector;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import omnigraph.admission.Limits;
import omnigraph.compiler.type.BlobValue;
import omnigraph.dataplane.Client.Reply;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A graph of films. Every test must give back its leases and permits, and every class its buffers. */
abstract class BlobFixture extends ServerFixture {
    private static final String SCHEMA = """
            node Film { name: String @key  year: I32?  video: Blob?  poster: Blob }
            edge Quotes: Film -> Film { clip: Blob? }
            """;

    private final Queue<String> leaks = new ConcurrentLinkedQueue<>();
    private final Random random = new Random(1);
    private Path root;
    private int films;

    @BeforeAll
    @Override
    void serve(@TempDir Path folder) {
        root = folder.resolve("films.omni");
        graph = create(root, SCHEMA);
        server = TestServer.start(graph, Limits.defaults());
        // Only now, because the first Vert.x in a JVM turns detection off.
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
        ByteBufUtil.setLeakListener((_, records) -> leaks.add(records));
    }

    Graph create(Path folder, String schema) {
        return Graph.create(folder, schema, GraphOptions.defaults());
    }

    @AfterEach
    @Override
    void closeOpened() throws Exception {
        super.closeOpened();
        awaitRelease(server);
    }

    @AfterAll
    void noBufferLeaked() throws InterruptedException {
        // Netty reports a collected buffer when it next allocates one.
        for (int i = 0; i < 3; i++) {
            System.gc();
            Thread.sleep(20);
            ByteBufAllocator.DEFAULT.directBuffer().release();
        }
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        assertThat(leaks).isEmpty();
    }

    void awaitRelease(Server at) throws InterruptedException {
        await(() ->
                graph.hosting().blobs().leases() == 0 && at.engine().admission().inFlight() == 0);
    }

    /** A new film, whose video is null and whose poster is "poster". */
    String newFilm() {
        String name = "film" + ++films;
        load("{\"type\":\"Film\",\"data\":{\"name\":\"%s\",\"poster\":\"base64:cG9zdGVy\"}}".formatted(name));
        return name;
    }

    String filmOf(String video) throws IOException {
        String name = newFilm();
        put(video(name), video).ok();
        return name;
    }

    void load(String jsonl) {
        graph.load(WriteOptions.DEFAULT, LoadMode.APPEND, new ByteArrayInputStream(jsonl.getBytes(US_ASCII)));
    }

    static String video(String film) {
        return cell(film, "video");
    }

    static String cell(String film, String property) {
        return "blob?entity=node&type=Film&id=" + film + "&property=" + property;
    }

    Reply put(String path, String body, String... headers) throws IOException {
        return as("writer")
                .sendHead("PUT", path, with(headers, "Content-Length: " + body.length()))
                .send(body)
                .reply();
    }

    static String[] with(String[] headers, String... more) {
        return Stream.concat(Stream.of(headers), Stream.of(more)).toArray(String[]::new);
    }

    /** Text in which no misplaced stretch would go unnoticed. */
    String noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes).substring(0, length);
    }

    BlobValue.Managed descriptor(String film) {
        var selector = new BlobSelector("node", "Film", film, "video");
        return (BlobValue.Managed)
                graph.snapshot().blob(selector, Blocking.ALLOWED).value();
    }

    Path objectOf(String film) {
        return root.resolve("blobs").resolve(descriptor(film).object());
    }

    /** The Blob objects, finished or not. */
    List<Path> objects() {
        try (Stream<Path> finished = Files.list(root.resolve("blobs"));
                Stream<Path> staged = Files.list(root.resolve(".staging"))) {
            return Stream.concat(finished, staged).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
