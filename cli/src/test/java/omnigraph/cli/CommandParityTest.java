package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.io.Resources;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each line of {@code commands.script} ends and prints alike on a graph's storage and through a server. */
class CommandParityTest extends HallFixture {
    private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");

    @Override
    List<String> graphs() {
        return List.of("direct-text", "served-text", "direct-json", "served-json");
    }

    @TestFactory
    Stream<DynamicTest> printsAlike() throws IOException {
        return Resources.readLines(Resources.getResource(getClass(), "commands.script"), UTF_8).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> dynamicTest(line, () -> check(line.split(" \\| ", -1))));
    }

    private void check(String[] columns) throws IOException {
        String command = columns[2], input = columns.length > 3 ? columns[3].replace("\\n", "\n") : "";
        Omnigraph.Result text = alike("text", command, input);
        assertThat(text.exitCode()).as(text.err()).isEqualTo(Integer.parseInt(columns[0].strip()));
        assertThat(text.out() + text.err()).contains(columns[1].strip().replace("\\n", "\n"));

        boolean takesJson = !command.matches("(export|blob get).*|.*--format.*");
        Omnigraph.Result json = alike("json", takesJson ? command + " --json" : command, input);
        assertThat(json.exitCode()).as(json.err()).isEqualTo(text.exitCode());
        if (takesJson) {
            assertThat(json.out()).startsWith("{").endsWith("}\n");
        }
    }

    private Omnigraph.Result alike(String twins, String command, String input) throws IOException {
        Omnigraph.Result direct = run(direct("direct-" + twins), command, input);
        assertThat(run(served("served-" + twins), command, input)).isEqualTo(direct);
        return direct;
    }

    private Omnigraph.Result run(List<String> target, String command, String input) throws IOException {
        String filled = command.replace("$SCHEMA", config.resolve("hall.pg").toString());
        if (filled.contains("$HEAD")) {
            filled = filled.replace(
                    "$HEAD",
                    cli.run("snapshot", target, "--json")
                            .json()
                            .get("graph_commit_id")
                            .asText());
        }
        if (filled.contains("$STAGED")) {
            filled = filled.replace(
                    "$STAGED",
                    cli.run("commit", "list", "--unpublished", target).ok().substring(0, 26));
        }
        List<String> words = WORD.matcher(filled)
                .results()
                .map(word -> requireNonNullElse(word.group(1), word.group()))
                .toList();
        Omnigraph.Result result = cli.run(input(input), words, target);
        String err = result.err().replaceAll("(?m)^(target:|operation \\w{26}$).*\n", "");
        return new Omnigraph.Result(result.exitCode(), masked(result.out()), masked(err));
    }
}
