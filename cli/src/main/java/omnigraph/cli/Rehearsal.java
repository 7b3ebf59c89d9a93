package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.cli.demo.DemoGraph;
import omnigraph.dataplane.Release;

/** Runs the common commands once, while the launcher's build records which classes to load ahead of time. */
public final class Rehearsal {
    private static final int BULK_ROWS = 50_000;

    private Rehearsal() {}

    /** Takes a folder to work in. */
    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        Path graph = folder.resolve("rehearsal.omni");
        Path schema = copy(DemoGraph.SCHEMA, folder), queries = copy(DemoGraph.QUERIES, folder);
        run("version");
        run("lint", "--schema", schema, "--query", queries);
        run("init", graph, "--schema", schema);
        run("load", "--target", graph, "--data", copy(DemoGraph.DATA, folder), "--mode", "merge");
        run("mutate", "add_note", "--target", graph, "--query", queries, "--params", "{\"name\":\"A3\",\"hertz\":220}");
        run("query", "playlist", "--target", graph, "--query", queries);
        run("query", "by_third", "--target", graph, "--query", queries, "--json");
        loadInBulk(graph, folder);
        askAServer(queries);
    }

    /** A real server would add its own classes to the cache, and every command would pay for loading them. */
    private static void askAServer(Path queries) throws IOException {
        try (var listener = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            Thread.ofPlatform().daemon().start(() -> answerOnce(listener));
            run(
                    "query",
                    "playlist",
                    "--target",
                    "http://127.0.0.1:" + listener.getLocalPort(),
                    "--graph",
                    "modes",
                    "--query",
                    queries);
        }
    }

    private static void answerOnce(ServerSocket listener) {
        String rows = "{\"columns\":[\"n\"],\"rows\":[{\"n\":1}]}";
        String answer = "HTTP/1.1 200 OK\r\nOmnigraph-Http-Api: %s\r\nContent-Length: %d\r\n\r\n%s"
                .formatted(Release.HTTP_CONTRACT, rows.length(), rows);
        try (Socket client = listener.accept()) {
            client.getOutputStream().write(answer.getBytes(UTF_8));
            client.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException closedByTheCommand) {
            // Had it lacked its answer, the command would fail.
        }
    }

    /** Lance's writer and the key trees are many classes, which only a large load uses. */
    private static void loadInBulk(Path graph, Path folder) throws IOException {
        Path recordings = csv(folder, "slug,title", row -> "take-%d,Take %d".formatted(row, row));
        run("load", "--target", graph, "--data", recordings, "--type", "Recording", "--mode", "append");
        Path plays = csv(folder, "from,to,second", row -> "take-%d,dorian,%d".formatted(row, row));
        run("load", "--target", graph, "--data", plays, "--type", "Plays", "--mode", "append");
    }

    private static Path csv(Path folder, String header, IntFunction<String> row) throws IOException {
        Stream<String> lines =
                Stream.concat(Stream.of(header), IntStream.range(0, BULK_ROWS).mapToObj(row));
        return Files.write(folder.resolve("bulk.csv"), lines.toList());
    }

    private static Path copy(String name, Path folder) throws IOException {
        return Files.writeString(folder.resolve(name), DemoGraph.text(name));
    }

    private static void run(Object... args) {
        if (Main.run(Stream.of(args).map(Object::toString).toArray(String[]::new)) != 0) {
            throw new IllegalStateException(args[0] + " failed");
        }
    }
}
