package omnigraph.bench;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A process that runs in the work folder and logs to a file there. */
public final class Child implements AutoCloseable {
    private static final Duration LONGEST_START = Duration.ofMinutes(3);
    private static final Duration LONGEST_STOP = Duration.ofMinutes(1);
    private static final Duration LONGEST_SETTLING = Duration.ofSeconds(10);
    private static final Duration GLANCE = Duration.ofMillis(100);

    private final String name;
    private final Path log;
    private final Process process;

    private Child(String name, ProcessBuilder builder) throws IOException {
        this.name = name;
        log = Files.createDirectories(Workspace.WORK).resolve(name + ".log");
        if (builder.redirectErrorStream()) {
            builder.redirectOutput(Redirect.to(log.toFile()));
        }
        process = builder.directory(Workspace.WORK.toFile())
                .redirectError(log.toFile())
                .start();
    }

    /** Runs a command to its end, and fails if it does. */
    public static void run(String name, ProcessBuilder builder) throws IOException {
        try (var child = new Child(name, builder.redirectErrorStream(true))) {
            child.finish();
        }
    }

    /** Starts a server, and returns once it accepts connections on a loopback port. */
    public static Child listening(String name, ProcessBuilder builder, int port)
            throws IOException, InterruptedException {
        var child = new Child(name, builder.redirectErrorStream(true));
        Instant deadline = Instant.now().plus(LONGEST_START);
        while (child.process.isAlive() && Instant.now().isBefore(deadline)) {
            try (var _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return child;
            } catch (ConnectException notYet) {
                Thread.sleep(GLANCE);
            }
        }
        child.close();
        throw child.failure("did not start");
    }

    /** Starts a process to {@link #tell} things and {@link #await} its answers. */
    public static Child conversing(String name, ProcessBuilder builder) throws IOException {
        return new Child(name, builder);
    }

    /** A JVM with this one's class path and flags, the launcher's collector, and more options split at spaces. */
    public static ProcessBuilder java(String options, Class<?> main, String... args) {
        var command = new ArrayList<>(List.of(javaCommand(), "-XX:+UseParallelGC"));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        Stream.of(options.split(" ")).filter(option -> !option.isEmpty()).forEach(command::add);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(args));
        return new ProcessBuilder(command);
    }

    public static String javaCommand() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    public void tell(String line) throws IOException {
        process.outputWriter().append(line).append('\n').flush();
    }

    /** The rest of the next line of output that starts with {@code prefix}. */
    public String await(String prefix) throws IOException {
        for (String line; (line = process.inputReader().readLine()) != null; ) {
            if (line.startsWith(prefix)) {
                return line.substring(prefix.length());
            }
        }
        throw failure("ended early");
    }

    /** Ends its input, and waits for it to succeed. */
    public void finish() throws IOException {
        process.getOutputStream().close();
        if (process.onExit().join().exitValue() != 0) {
            throw failure("failed");
        }
    }

    public long pid() {
        return process.pid();
    }

    /** A figure of its memory from Linux's {@code /proc}. */
    public long mebibytes(String field) throws IOException {
        try (Stream<String> status = Files.lines(Path.of("/proc/" + pid() + "/status"))) {
            String line =
                    status.filter(text -> text.startsWith(field)).findFirst().orElseThrow();
            return Long.parseLong(line.replaceAll("\\D", "")) >> 10;
        }
    }

    /** User and system time so far, with that of its workers. */
    public Duration cpu() {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .flatMap(handle -> handle.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    /** Waits for queued requests and the JIT to finish, which would otherwise take CPU from the next contender. */
    public void settle() throws InterruptedException {
        Instant deadline = Instant.now().plus(LONGEST_SETTLING);
        Duration before;
        do {
            before = cpu();
            Thread.sleep(GLANCE);
        } while (cpu().minus(before).compareTo(GLANCE.dividedBy(10)) > 0
                && Instant.now().isBefore(deadline));
    }

    private IllegalStateException failure(String what) {
        return new IllegalStateException("%s %s; see %s".formatted(name, what, log));
    }

    @Override
    public void close() {
        process.toHandle().destroy();
        try {
            process.waitFor(LONGEST_STOP);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        process.destroyForcibly();
    }
}
