package omnigraph.storage;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds the programs that some tests need. */
public final class Programs {
    private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();

    private Programs() {}

    /** Without the program the test is skipped, or fails if the variable {@code CI} is set. */
    public static Path require(String name) {
        return find(name).orElseGet(() -> missing(name));
    }

    /** The same for a {@code python3} that can import this module. */
    public static Path requirePython(String module) {
        return find("python3")
                .filter(python -> imports(python, module))
                .orElseGet(() -> missing("python3 with " + module));
    }

    private static boolean imports(Path python, String module) {
        try {
            return new ProcessBuilder(python.toString(), "-c", "import " + module)
                            .redirectError(ProcessBuilder.Redirect.DISCARD)
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path missing(String name) {
        String missing = name + " is not on the PATH; .ci/run installs it";
        if (!System.getenv().getOrDefault("CI", "").isEmpty()) {
            throw new AssertionError(missing);
        }
        if (REPORTED.add(name)) {
            report(name);
        }
        return abort(missing);
    }

    /** Leaves the name where bin/test looks when the run is over. */
    private static void report(String name) {
        Path list = Path.of(System.getProperty("project.root"), "target", "missing-programs");
        try {
            Files.createDirectories(list.getParent());
            Files.writeString(list, name + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Debian keeps servers in a folder that is on the PATH of root alone. */
    private static Optional<Path> find(String name) {
        String folders = System.getenv().getOrDefault("PATH", "") + File.pathSeparator + "/usr/sbin";
        return Stream.of(folders.split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }
}
