package omnigraph.storage.cloud;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import omnigraph.compiler.error.GraphException;

/** A server process with a temporary folder. Both go when this JVM does, even if it is killed. */
final class StoreServer {
    /** Its input is a pipe from this JVM, which the system closes. */
    private static final String GUARD = """
            folder=$1 litter=$2; shift 2
            "$@" </dev/null >"$folder/log" 2>&1 &
            trap '' INT TERM HUP
            read -r _
            kill -9 $!; wait; rm -rf "$folder"; rm -f $litter
            """;

    /** A process that is collected loses its pipe. */
    private static final List<Process> RUNNING = new ArrayList<>();

    private StoreServer() {}

    /**
     * Runs the command in a new folder that holds {@code config.json}, and waits until {@code use} succeeds.
     *
     * @param litter shell patterns of the files that it leaves elsewhere
     */
    static synchronized void start(List<String> command, String config, String litter, Runnable use) {
        try {
            Path folder = Files.createTempDirectory("store-server");
            Files.writeString(folder.resolve("config.json"), config);
            List<String> guarded = new ArrayList<>(List.of("sh", "-c", GUARD, "sh", folder.toString(), litter));
            guarded.addAll(command);
            RUNNING.add(new ProcessBuilder(guarded).directory(folder.toFile()).start());
            await(use, folder.resolve("log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
