package omnigraph.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatTest {
    private static final String ROWS = """
            {"name":"東京","n":-1.0e20,"more":[0.99,3.0,null]},{"name":"","more":{"@id":"a,b"}},{"name":"Zürich","n":7}""";

    @Test
    void tableAlignsByDisplayWidth() throws IOException {
        assertThat(print(Format.TABLE, ROWS)).isEqualTo("""
                name          n  more
                ------  -------  ---------------
                東京    -1.0e20  [0.99,3.0,null]
                                 {"@id":"a,b"}
                Zürich        7
                (3 rows)
                """);
    }

    @Test
    void tableShowsEveryRowPastThoseItMeasures() throws IOException {
        String rows = String.join(",", Collections.nCopies(1_001, "{\"n\":1}")) + ",{\"name\":\"wider than all\"}";
        assertThat(print(Format.TABLE, rows)).hasLineCount(1_005).endsWith("\nwider than all\n(1002 rows)\n");
    }

    @Test
    void csvTellsNullFromEmptyAndLeavesNumbersAlone() throws IOException {
        assertThat(print(Format.CSV, ROWS)).isEqualTo("""
                name,n,more
                東京,-1.0e20,"[0.99,3.0,null]"
                "",,"{""@id"":""a,b""}"
                Zürich,7,
                """);
    }

    @Test
    void jsonLinesStartWithTheCount() throws IOException {
        assertThat(print(Format.JSONL, ROWS)).isEqualTo("""
                {"kind":"metadata","query_name":"q","target":{"branch":"main"},"row_count":3}
                {"name":"東京","n":-1.0e20,"more":[0.99,3.0,null]}
                {"name":"","more":{"@id":"a,b"}}
                {"name":"Zürich","n":7}
                """);
    }

    @Test
    void keysAndValuesHaveAParagraphForEachRow() throws IOException {
        assertThat(print(Format.KV, "{\"name\":\"a\",\"n\":1},{\"more\":true}"))
                .isEqualTo("name: a\nn: 1\nmore:\n\nname:\nn:\nmore: true\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "\r1", "＝1"})
    void csvTextIsNeverAFormula(String text) throws IOException {
        assertThat(print(Format.CSV, named(text))).containsPattern("^name,n,more\n\"?'");
    }

    @ParameterizedTest
    @EnumSource(names = {"TABLE", "KV"})
    void textForPeopleCannotDriveATerminal(Format format) throws IOException {
        String text = "a\033[2J\r\nb" + (char) 0x9b + (char) 0x202e;
        assertThat(print(format, named(text))).contains("a\\u001b[2J\\r\\nb\\u009b\\u202e");
    }

    @ParameterizedTest
    @EnumSource(
            names = {"JSON", "ARROW"},
            mode = EnumSource.Mode.EXCLUDE)
    void aBodyThatEndsEarlyIsAFailure(Format format) {
        var cut = new ByteArrayInputStream("{\"columns\":[\"n\"],\"rows\":[{\"n\":1}".getBytes(UTF_8));
        assertThatThrownBy(() -> format.write(cut, new StringWriter())).isInstanceOf(IOException.class);
    }

    @Test
    void anApproximateSearchIsNamed() throws IOException {
        String ranking = """
        "ranking":{"by":"nearest","order":"ascending","exhaustive":false,"score_columns":[]}""";
        String body = "{\"columns\":[\"n\"]," + ranking + ",\"rows\":[{\"n\":1}]}";

        assertThat(printBody(Format.TABLE, body)).endsWith("(1 row, by approximate search)\n");
        assertThat(printBody(Format.TABLE, body.replace("false", "true"))).endsWith("(1 row)\n");
        assertThat(printBody(Format.JSONL, body)).contains("\"row_count\":1," + ranking + "}\n");
    }

    private static String named(String text) {
        return "{\"name\":" + TextNode.valueOf(text) + "}";
    }

    private static String print(Format format, String rows) throws IOException {
        String body = """
                {"query_name":"q","target":{"branch":"main"},"columns":["name","n","more"],"rows":[%s],"row_count":0}""".formatted(rows);
        return printBody(format, body);
    }

    private static String printBody(Format format, String body) throws IOException {
        var out = new StringWriter();
        format.write(new ByteArrayInputStream(body.getBytes(UTF_8)), out);
        return out.toString();
    }
}
