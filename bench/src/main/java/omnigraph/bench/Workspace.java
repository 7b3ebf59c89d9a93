package omnigraph.bench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where benchmarks find the project and keep what they generate. */
public final class Workspace {
    public static final Path PROJECT = Path.of(System.getProperty("project.root"));
    public static final Path WORK = PROJECT.resolve("bench/target/work");
    /** Where bin/bench compiles this harness. */
    static final Path CLASSES = PROJECT.resolve("bench/target/launcher");

    private Workspace() {}

    public interface Maker {
        void make(Path folder) throws IOException, InterruptedException;
    }

    /** The folder {@code name}, filled by {@code maker} unless an earlier run finished doing so. */
    public static Path cached(String name, Maker maker) throws IOException, InterruptedException {
        Path folder = WORK.resolve(name);
        Path ready = folder.resolve(".ready");
        if (!Files.exists(ready)) {
            System.err.println("preparing " + name);
            maker.make(fresh(name));
            Files.createFile(ready);
        }
        return folder;
    }

    /** The folder {@code name}, emptied. */
    public static Path fresh(String name) throws IOException {
        Path folder = WORK.resolve(name);
        Child.run("rm", new ProcessBuilder("rm", "-rf", folder.toString()));
        return Files.createDirectories(folder);
    }

    /** The folder {@code name}, with what {@code source} has. It is synced, so that no measured write waits for it. */
    public static Path copy(Path source, String name) throws IOException {
        Path folder = fresh(name);
        Child.run("cp", new ProcessBuilder("cp", "-R", source + "/.", folder.toString()));
        Child.run("sync", new ProcessBuilder("sync"));
        return folder;
    }

    public static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
