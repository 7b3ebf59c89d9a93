package omnigraph.storage.cloud;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.Ports;

/**
 * A server process and its folder, which go when their owner does, even if it is killed. The owner is this JVM, or the
 * process whose id is in {@code OMNIGRAPH_TEST_OWNER}. The JVMs of one owner share their servers, since SeaweedFS
 * takes no writes for its first 15 seconds.
 */
final class StoreServer {
    private static final String GUARD = """
            owner=$1 folder=$2 litter=$3; shift 3
            "$@" </dev/null >"$folder/log" 2>&1 &
            server=$!
            trap '' INT TERM HUP PIPE
            while kill -0 "$owner" 2>/dev/null; do sleep 1; done
            kill -9 "$server"; wait; rm -rf "$folder"; rm -f $litter
            """;

    /**
     * How to start a server.
     *
     * @param config the text of {@code config.json} in its working folder
     * @param litter shell patterns of the files that it leaves elsewhere
     */
    record Launch(List<String> command, String config, String litter) {}

    private StoreServer() {}

    /** Returns the port, once {@code use} has succeeded with it. */
    static int start(String name, IntFunction<Launch> launch, IntConsumer use) {
        String owner = System.getenv()
                .getOrDefault(
                        "OMNIGRAPH_TEST_OWNER",
                        Long.toString(ProcessHandle.current().pid()));
        Path folder = Path.of(System.getProperty("project.root"), "target", "stores", name + "-" + owner);
        Path portFile = folder.resolve("port");
        try {
            Files.createDirectories(folder);
            try (var lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
                    var _ = lock.lock()) {
                if (Files.notExists(portFile)) {
                    int port = Ports.free();
                    run(launch.apply(port), owner, folder);
                    Files.writeString(portFile, Integer.toString(port));
                }
            }
            int port = Integer.parseInt(Files.readString(portFile));
            await(() -> use.accept(port), folder.resolve("log"));
            return port;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void run(Launch launch, String owner, Path folder) throws IOException {
        Files.writeString(folder.resolve("config.json"), launch.config);
        List<String> guarded =
                new ArrayList<>(List.of("sh", "-c", GUARD, "sh", owner, folder.toString(), launch.litter));
        guarded.addAll(launch.command);
        new ProcessBuilder(guarded).directory(folder.toFile()).start();
    }

    private static void await(Runnable use, Path log) throws IOException {
        Instant deadline = Instant.now().plusSeconds(120);
        while (true) {
            try {
                use.run();
                return;
            } catch (GraphException e) {
                if (Instant.now().isAfter(deadline)) {
                    throw new IllegalStateException("the store did not start:\n" + Files.readString(log), e);
                }
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
        }
    }
}
