package omnigraph.graph;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.maintain.RepairResult;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RepairTest extends GraphFixture {

    /** The head of main names none of the files. */
    @BeforeEach
    void write() {
        create("node Doc { name: String @key  body: Blob? }");
        load(
                LoadMode.APPEND,
                IntStream.range(0, 5000)
                        .mapToObj(n -> "{'type':'Doc','data':{'name':'d%d'%s}}"
                                .formatted(n, n < 2 ? ",'body':'base64:AAAA'" : ""))
                        .collect(joining("\n")));
        graph.fold();
        mutate("delete Doc where name = \"d7\"");
        graph.fold();
        load(LoadMode.OVERWRITE, "{'type':'Doc','data':{'name':'z'}}");
    }

    @Test
    void everyMissingOrAlteredFileOfAnOldCommitIsNamed() throws IOException {
        assertThat(check(false)).satisfies(result -> {
            assertThat(result.damage()).isEmpty();
            assertThat(result.isComplete()).isTrue();
            assertThat(result.blobs()).isEqualTo(2);
        });
        List<Path> files = files(".*/(data/.*|_deletions/.*|blobs/.*|_versions/d.*)");
        assertThat(files).hasSizeGreaterThanOrEqualTo(5);

        for (Path file : files) {
            String name = file.getFileName().toString();
            byte[] intact = Files.readAllBytes(file);
            Files.delete(file);
            assertThat(check(false).damage()).as("without %s", file).anyMatch(fault -> fault.contains(name));
            if (!name.endsWith(".manifest")) {
                byte[] altered = intact.clone();
                altered[altered.length - 1] ^= 1;
                Files.write(file, altered);
                assertThat(check(false).damage())
                        .as("with an altered %s", file)
                        .anyMatch(fault -> fault.contains(name));
            }
            Files.write(file, intact);
        }
    }

    @Test
    void aWrongKeyTreeIsRebuiltOnlyWhenConfirmed() throws IOException {
        Path tree = files(".*/keys/.*").getFirst();
        byte[] intact = Files.readAllBytes(tree);
        Files.writeString(tree, "torn");

        assertThat(check(false).staleKeyTrees()).isEqualTo(1);
        assertThat(check(true).damage()).isEmpty();

        assertThat(tree).hasBinaryContent(intact);
        assertThat(check(false).staleKeyTrees()).isZero();
    }

    private RepairResult check(boolean confirm) {
        reopen(GraphOptions.defaults());
        return graph.maintenance().repair(null, confirm);
    }

    private List<Path> files(String pattern) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(file -> file.toString().matches(pattern)).toList();
        }
    }
}
