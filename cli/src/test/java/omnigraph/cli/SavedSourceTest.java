package omnigraph.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import omnigraph.cli.Omnigraph.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Schemas and queries as editors save them. */
class SavedSourceTest {
    private static final String SCHEMA = "// Cafés\nnode Cafe {\n  name: String @key @description(\"Its\nsign\")\n}\n";
    private static final String QUERY =
            "query q() @description(\"two\nlines\") {\n  match { $c: Cafe }\n  return { $c.name }\n}\n";

    @TempDir
    Path folder;

    @Test
    void aByteOrderMarkCarriageReturnsAndNoBreakSpacesChangeNothing() throws Exception {
        assertThat(lint(pasted(SCHEMA), pasted(QUERY), UTF_8).ok())
                .isEqualTo(lint(SCHEMA, QUERY, UTF_8).ok());
    }

    @Test
    void anotherEncodingIsNamed() throws Exception {
        assertThat(lint(SCHEMA, QUERY, UTF_16).err()).contains("q.gq is not UTF-8", "UTF-16");
        assertThat(lint(SCHEMA, QUERY, ISO_8859_1).err()).contains("s.pg is not UTF-8", "code page");
        assertThat(lint("node Cafe {}", QUERY, UTF_16LE).err()).contains("s.pg", "may be UTF-16");
    }

    @Test
    void typographicQuotesAreNamed() throws Exception {
        Result result = lint(SCHEMA.replaceFirst("\"", "“").replace('"', '”'), QUERY, UTF_8);

        assertThat(result.exitCode()).isOne();
        assertThat(result.err()).contains("s.pg", "line 3", "straight double quotes");
    }

    private static String pasted(String text) {
        return '\uFEFF' + text.replace("\n", "\r\n").replace(' ', '\u00A0');
    }

    private Result lint(String schema, String query, Charset charset) throws Exception {
        Files.writeString(folder.resolve("s.pg"), schema, charset);
        Files.writeString(folder.resolve("q.gq"), query, charset);
        return new Omnigraph(folder).run("lint", "--json", "--schema", "s.pg", "--query", "q.gq");
    }
}
