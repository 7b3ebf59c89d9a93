package omnigraph.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import omnigraph.cli.Omnigraph.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaCommandTest {
    private static final String TARGET = "--target=g.omni";
    private static final String FIRST = "node Boat {\n\tname: String @key\n\tcrew: I32?\n\trig: String?\n}\n";
    private static final String SECOND = "node Boat { name: String @key  hands: I32? @rename_from(\"crew\") }\n";

    @TempDir
    Path folder;

    @Test
    void aSchemaIsShownPlannedAndAppliedOnlyWithConsentToItsLosses() throws Exception {
        var omnigraph = new Omnigraph(folder);
        Path next = Files.writeString(folder.resolve("next.pg"), FIRST);
        omnigraph.run("init", "g.omni", "--schema", next).ok();
        omnigraph
                .run("mutate", TARGET, "-e", "query m() { insert Boat { name: \"a\", crew: 3, rig: \"yawl\" } }")
                .ok();
        assertThat(omnigraph.run("schema", "show", TARGET).ok()).isEqualTo(FIRST);

        Files.writeString(next, FIRST.replace("I32", "I64"));
        Result refused = omnigraph.run("schema", "plan", TARGET, "--schema", next, "--json");
        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.out()).contains("\"supported\":false", "OG-MF-106", "\"line\":3");

        Files.writeString(next, SECOND);
        assertThat(omnigraph.run("schema", "plan", TARGET, "--schema", next).ok())
                .contains("rename Boat.crew to hands\n", "drop Boat.rig\n", "OG-DS-104");
        Result lossy = omnigraph.run("schema", "apply", TARGET, "--schema", next);
        assertThat(lossy.exitCode()).isEqualTo(1);
        assertThat(lossy.err()).contains("--allow-data-loss");

        assertThat(omnigraph
                        .run("schema", "apply", TARGET, "--schema", next, "--allow-data-loss")
                        .ok())
                .matches("applied 2 steps in commit \\w{26}\n");
        assertThat(omnigraph
                        .run("query", TARGET, "--json", "-e", "query q() { match { $b: Boat } return { $b } }")
                        .ok())
                .contains("{\"@id\":\"a\",\"name\":\"a\",\"hands\":3}");
    }
}
