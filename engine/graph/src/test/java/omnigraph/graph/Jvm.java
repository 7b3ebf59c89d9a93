package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Another process, with the flags and the class path of this one. Closing it kills it. */
public final class Jvm implements AutoCloseable {
    private final Process process;
    private final List<String> output = new ArrayList<>();

    private Jvm(Process process) {
        this.process = process;
    }

    public static Jvm start(Class<?> main, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        // It would slow the start, and add a warning to the output.
        command.remove("--add-modules=jdk.incubator.vector");
        command.addAll(
                List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"), main.getName()));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        return new Jvm(new ProcessBuilder(command).redirectErrorStream(true).start());
    }

    /** Reads on until the process prints this line. */
    public void await(String line) {
        assertThat(process.inputReader().lines().peek(output::add).anyMatch(line::equals))
                .as("%s is among %s", line, output)
                .isTrue();
    }

    public void sendLine() {
        PrintStream input = new PrintStream(process.getOutputStream());
        input.println();
        input.flush();
    }

    public void awaitSuccess() {
        process.inputReader().lines().forEach(output::add);
        assertThat(process.onExit().join().exitValue()).as("%s", output).isZero();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
