package omnigraph.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.mcp.Guide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SkillTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*) ?(\\w*)\n(.*?)^```$");
    private static final Pattern WORD = Pattern.compile("'([^']*)'|(\\S+)");

    @TempDir
    Path folder;

    private record Example(String language, String label, String text) {}

    @Test
    void exportsWhatItShowsAndReplacesNothingUnasked() throws Exception {
        var omnigraph = new Omnigraph(folder);
        Path skill = Files.createDirectory(folder.resolve("skill")), mine = skill.resolve("search.md");
        Files.writeString(mine, "mine");

        assertThat(omnigraph.run("skill", "export", "skill").err()).contains("search.md", "--force");
        assertThat(skill.toFile().list()).containsExactly("search.md");
        assertThat(mine).hasContent("mine");

        omnigraph.run("skill", "export", "skill", "--force").ok();
        assertThat(mine).hasBinaryContent(Guide.SEARCH.bytes());
        String index = omnigraph.run("skill", "show").ok();
        assertThat(skill.resolve("SKILL.md")).content(UTF_8).isEqualTo(index).startsWith("---\nname: omnigraph\n");
        assertThat(Pattern.compile("]\\((.+?)\\)").matcher(index).results())
                .hasSize(Guide.values().length - 1)
                .allSatisfy(link -> assertThat(skill.resolve(link.group(1))).exists());
        assertThat(omnigraph.run("skill", "show", "../x").err()).contains("queries.md");
    }

    @Test
    void everyExampleRunsAndGivesWhatTheGuideSays() throws Exception {
        List<Example> examples = Stream.of(Guide.values())
                .flatMap(page -> BLOCK.matcher(new String(page.bytes(), UTF_8)).results())
                .map(block -> new Example(block.group(1), block.group(2), block.group(3)))
                .toList();
        assertThat(examples).hasSizeGreaterThan(30);
        Example schema = examples.stream()
                .filter(example -> example.language.equals("pg"))
                .findFirst()
                .orElseThrow();
        Graph.create(folder.resolve("garden.omni"), schema.text, GraphOptions.defaults())
                .close();
        var omnigraph = new Omnigraph(folder);

        try (var pipe = McpPipe.start(omnigraph, "--target", "garden.omni", "--write")) {
            JsonNode answer = null;
            for (Example example : examples) {
                if (example.language.equals("sh")) {
                    for (String line : example.text.lines().toList()) {
                        assertThat(omnigraph.run(wordsAfterTheFirst(line)).ok()).containsIgnoringCase("plant");
                    }
                } else if (example.label.equals("result")) {
                    assertHas(answer, Omnigraph.JSON.readTree(example.text));
                } else if (!example.equals(schema)) {
                    answer = pipe.use(example.label, arguments(example));
                    assertThat(answer.isObject() && !answer.has("error"))
                            .as("%s gave %s", example, answer)
                            .isTrue();
                }
            }
        }
    }

    private static Object arguments(Example example) throws IOException {
        String text = example.text;
        return switch (example.language) {
            case "json" -> Omnigraph.JSON.readTree(text);
            case "jsonl" -> Map.of("data", text, "mode", "append");
            case "gq" ->
                ((ObjectNode) Omnigraph.JSON.readTree(text.startsWith("//") ? text.substring(2) : "{}"))
                        .put("query", text);
            default -> throw new AssertionError("nothing runs " + example);
        };
    }

    /** An object may have more keys than are shown, and an array must have just the items that are. */
    private static void assertHas(JsonNode actual, JsonNode shown) {
        if (shown.isObject()) {
            shown.properties().forEach(field -> assertHas(actual.path(field.getKey()), field.getValue()));
        } else if (shown.isArray()) {
            assertThat(actual).hasSameSizeAs(shown);
            for (int i = 0; i < shown.size(); i++) {
                assertHas(actual.get(i), shown.get(i));
            }
        } else {
            assertThat(actual).isEqualTo(shown);
        }
    }

    private static Object[] wordsAfterTheFirst(String line) {
        return WORD.matcher(line)
                .results()
                .skip(1)
                .map(word -> word.group(1) == null ? word.group(2) : word.group(1))
                .toArray();
    }
}
