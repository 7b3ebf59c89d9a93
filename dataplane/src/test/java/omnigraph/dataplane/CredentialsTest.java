package omnigraph.dataplane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialsTest {
    private static final String ONE = "OMNIGRAPH_SERVER_BEARER_TOKEN";
    private static final String JSON = ONE + "S_JSON";
    private static final String FILE = ONE + "S_FILE";

    @TempDir
    Path folder;

    @Test
    void theFileBeatsTheJsonAndTheSingleTokenAddsToIt() throws IOException {
        Path file = tokensFile("\uFEFF{\"filed\": \"t1\"}\r\n", "rw-r--r--");
        var credentials = Credentials.fromEnvironment(
                Map.of(FILE, file.toString(), JSON, "{\"inline\":\"t2\"}", ONE, "t3\n"), true, null);
        assertThat(credentials.isOpen()).isFalse();
        assertThat(credentials.actorOf("t1")).isEqualTo("filed");
        assertThat(credentials.actorOf("t2")).isNull();
        assertThat(credentials.actorOf("t3")).isEqualTo("default");
    }

    @Test
    void openModeMustBeAskedFor() {
        assertThatThrownBy(() ->
                        Credentials.fromEnvironment(Map.of(ONE, "", "OMNIGRAPH_UNAUTHENTICATED", "0"), false, null))
                .hasMessageContaining("--unauthenticated");
        assertThat(Credentials.fromEnvironment(Map.of(), true, null).isOpen()).isTrue();
        assertThat(Credentials.fromEnvironment(Map.of("OMNIGRAPH_UNAUTHENTICATED", "1"), false, null)
                        .isOpen())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {" ": "secret"}                 | is blank
            {"a": " "}                      | the token of 'a'
            {"a": "secret", "b": "secret"}  | 'a' and 'b' have the same token
            {"a": "secret", "a": "secret2"} | one token for each actor
            {"principal:a": "secret"}       | kept for identity providers
            {"default": "secret"}           | already has a token
            {"a": secret}                   | must hold a JSON object
            {"a": 1}                        | must hold a JSON object
            """)
    void badTokensStopTheStartWithoutBeingShown(String json, String message) {
        assertThatThrownBy(() -> Credentials.fromEnvironment(Map.of(JSON, json, ONE, "other"), true, null))
                .hasMessageContaining(message)
                .hasMessageNotContaining("secret");
    }

    @Test
    void aFileMustBeRegularAndWritableOnlyByItsOwner() throws IOException {
        Path shared = tokensFile("{\"a\": \"t\"}", "rw-rw-r--");
        assertThatThrownBy(() -> Credentials.fromEnvironment(Map.of(FILE, shared.toString()), false, null))
                .hasMessageContaining("chmod go-w");
        assertThatThrownBy(() -> Credentials.fromEnvironment(Map.of(FILE, folder.toString()), false, null))
                .hasMessageContaining("not a regular file");
    }

    private Path tokensFile(String text, String mode) throws IOException {
        Path file = Files.writeString(folder.resolve("tokens.json"), text);
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
    }
}
