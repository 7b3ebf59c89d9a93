package omnigraph.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's program as a user would: in a JVM of its own, with the flags that the page gives. */
class LibraryExampleTest {

    @Test
    void printsWhatTheManualSays(@TempDir Path folder) throws IOException, InterruptedException {
        String page = Files.readString(Path.of(System.getProperty("project.root"), "docs/library.md"));
        Path program = Files.writeString(folder.resolve("Example.java"), block(page, "java"));
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(block(page, "").strip().split(" ")));
        command.addAll(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                program.toString(),
                folder.resolve("tasks").toString()));
        Path errors = folder.resolve("errors");

        Process process =
                new ProcessBuilder(command).redirectError(errors.toFile()).start();
        String output = process.inputReader().readAllAsString();

        assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
        assertThat(output).isEqualTo(block(page, "text"));
    }

    private static String block(String page, String language) {
        String fence = "```" + language + "\n";
        int start = page.indexOf(fence) + fence.length();
        return page.substring(start, page.indexOf("```", start));
    }
}
