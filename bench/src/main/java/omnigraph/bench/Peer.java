package omnigraph.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A folder of bench/peers: a pom that names a peer's jars, and programs that run from source with those jars. */
public record Peer(String name) {

    public String program(String file) {
        return folder().resolve(file).toString();
    }

    /** A JVM that sees the peer's jars, which are fetched on first use, and this harness, but none of the product. */
    public ProcessBuilder java(List<String> options, List<String> mainAndArgs)
            throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(Child.javaCommand(), "-cp", jars() + ":" + Workspace.CLASSES));
        command.addAll(options);
        command.addAll(mainAndArgs);
        return new ProcessBuilder(command);
    }

    private String jars() throws IOException, InterruptedException {
        Path pom = folder().resolve("pom.xml");
        Path fetched = Workspace.cached(
                "%s-jars-%08x".formatted(name, Files.readString(pom).hashCode()),
                folder -> Child.run(
                        name + "-fetch",
                        new ProcessBuilder(
                                Workspace.PROJECT.resolve("mvnw").toString(),
                                "--batch-mode",
                                "--file=" + pom,
                                "dependency:build-classpath",
                                "-Dmdep.outputFile=" + folder.resolve("classpath"))));
        return Files.readString(fetched.resolve("classpath"));
    }

    private Path folder() {
        return Workspace.PROJECT.resolve("bench/peers").resolve(name);
    }
}
