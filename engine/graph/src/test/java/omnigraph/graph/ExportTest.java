package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.graph.blob.BlobCondition;
import omnigraph.graph.blob.BlobSelector;
import omnigraph.graph.export.Export;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.reclaim.Lease;
import omnigraph.graph.schema.DataLoss;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest extends GraphFixture {
    private static final String FILES = "node File { name: String @key  body: Blob?  thumb: Blob?  note: String? }";

    @TempDir
    Path elsewhere;

    @Test
    void writesNodesThenEdgesByNameAndEachTypeById() throws IOException {
        create("""
                node Zoo { code: String @key }
                node Ant { id: I32? }
                node Nothing { n: I32 }
                edge Visits: Ant -> Zoo { on: Date? }
                edge Avoids: Ant -> Zoo
                """);
        load(LoadMode.APPEND, """
                {'edge':'Visits','id':'v','from':'b','to':'z','data':{'on':'2031-03-09'}}
                {'edge':'Avoids','id':'w','from':'b','to':'z'}
                {'type':'Zoo','data':{'code':'z'}}
                {'type':'Ant','id':'😀','data':{'id':7}}
                {'type':'Ant','id':'～'}
                {'type':'Ant','id':'b'}
                """);

        assertThat(export()).isEqualTo("""
                {"type":"Ant","id":"b","data":{}}
                {"type":"Ant","id":"～","data":{}}
                {"type":"Ant","id":"😀","data":{"id":7}}
                {"type":"Zoo","id":"z","data":{"code":"z"}}
                {"edge":"Avoids","id":"w","from":"b","to":"z","data":{}}
                {"edge":"Visits","id":"v","from":"b","to":"z","data":{"on":"2031-03-09"}}
                """);
        assertThat(export("visits", "Zoo", "Zoo").lines())
                .hasSize(2)
                .first()
                .asString()
                .contains("Zoo");
        assertThat(export("Nothing")).isEmpty();
        refused(ErrorCode.INVALID_INPUT, "there is no type \"Zooo\"; did you mean `Zoo`", () -> export("Zooo"));
        assertReloads();
    }

    @Test
    void aNameThatANodeAndAnEdgeShareMeansBoth() throws IOException {
        create("node Tag { code: String @key }  edge Tag: Tag -> Tag");
        load(LoadMode.APPEND, "{'type':'Tag','data':{'code':'a'}}\n{'edge':'Tag','from':'a','to':'a'}");

        assertThat(export("Tag").lines()).hasSize(2);
        assertThat(export("tag").lines()).singleElement().asString().startsWith("{\"edge\"");
    }

    @Test
    void valuesAtTheEndsOfTheirTypesAreWrittenAsTheyWereLoaded() throws IOException {
        create("""
                node V { s: String?  b: Bool?  i: I64?  u: U64?  f: F32?  d: F64?  day: Date?  at: DateTime?
                         v: Vector(2)?  us: [U64]?  ss: [String]?  e: enum(x, y)?  blob: Blob? }
                """);
        String records = """
                {"type":"V","id":"","data":{"s":"","b":false,"us":[],"blob":"base64:"}}
                {"type":"V","id":"1","data":{"i":-9223372036854775808,"u":18446744073709551615,"f":-0.0,"d":-0.0}}
                {"type":"V","id":"2","data":{"f":3.4028235e38,"d":4.9e-324,"day":"0000-01-01","at":"0000-01-01T00:00:00"}}
                {"type":"V","id":"3","data":{"f":0.99,"d":1.0e20,"day":"9999-12-31","at":"9999-12-31T23:59:59.999"}}
                {"type":"V","id":"4","data":{"v":[1.4e-45,-0.0],"us":[9223372036854775808],"ss":["","base64:AA"],"e":"y"}}
                {"type":"V","id":"5\\n\\"","data":{"s":"\\u0000\\t\\\\ é 😀","blob":"base64:AAEC/w=="}}
                """;
        load(LoadMode.APPEND, records);

        assertThat(export()).isEqualTo(records);
        graph.fold();
        assertThat(export()).isEqualTo(records);
    }

    @Test
    void noFloatThatJsonCannotSpellIsEverStored() {
        create("node V { d: F64 }");
        for (double value : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
            var insert = QueryRequest.of("query q($d: F64) { insert V { d: $d } }", Map.of("d", value));
            refused(ErrorCode.INVALID_INPUT, "out of range", () -> graph.mutate(WriteOptions.DEFAULT, insert));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {2_000, 50_000, Export.SLICE_BYTES})
    void mergesSortedFilesShuffledFilesAndTheOverlay(long sliceBytes) throws IOException {
        create(FILES);
        Random random = new Random(sliceBytes);
        TreeMap<String, String> expected = new TreeMap<>();
        for (int size : new int[] {900, 300, 100, 30}) {
            List<String> lines = new ArrayList<>();
            for (int number :
                    random.ints(0, 2000).distinct().limit(size).sorted().toArray()) {
                String name = "%04d".formatted(number);
                // A few notes are longer than the window through which a run is read back.
                String note = "n".repeat(random.nextInt(50) == 0 ? 40_000 : random.nextInt(400));
                lines.add(file(name, bytes(random, random.nextInt(9)), note));
                expected.put(name, lines.getLast());
            }
            if (size != 900) {
                Collections.shuffle(lines, random);
            }
            load(LoadMode.MERGE, String.join("", lines));
            if (size != 30) {
                graph.fold();
            }
        }
        mutate("delete File where name starts_with \"07\"");
        expected.subMap("07", "08").clear();

        var out = new ByteArrayOutputStream();
        try (var export = new Export(
                graph.snapshot().head(), List.of(), graph.hosting().blobs(), elsewhere, sliceBytes, Lease.NONE)) {
            while (!export.isDone()) {
                out.write(export.next());
            }
        }
        assertThat(out.toString(UTF_8).lines().map(line -> line + "\n").toList())
                .isEqualTo(List.copyOf(expected.values()));
        assertThat(elsewhere).isEmptyDirectory();
    }

    @Test
    void aBlobOfAnyLengthComesInSmallPieces() throws IOException {
        create(FILES);
        Random random = new Random(1);
        // The later ones end just before, at and after the end of the first piece.
        for (int length : IntStream.concat(IntStream.of(0, 1, 3_000_001), IntStream.range(98_250, 98_265))
                .toArray()) {
            String expected = file("a", bytes(random, length), "after");
            load(LoadMode.MERGE, expected);
            var out = new ByteArrayOutputStream();
            try (Export export = graph.snapshot().export(List.of())) {
                while (!export.isDone()) {
                    byte[] piece = export.next();
                    assertThat(piece.length).isLessThanOrEqualTo(256 << 10);
                    out.write(piece);
                }
            }
            assertThat(out.toString(UTF_8)).isEqualTo(expected);
        }
    }

    @Test
    void aBlobKeepsItsMediaType() throws IOException {
        create(FILES);
        load(LoadMode.APPEND, "{'type':'File','data':{'name':'a','thumb':'base64:'}}");
        put("a", new byte[] {1}, "text/plain; charset=\"utf-8\"");

        assertThat(export()).isEqualTo("""
                {"type":"File","id":"a","media_types":{"body":"text/plain; charset=\\"utf-8\\""},\
                "data":{"name":"a","body":"base64:AQ==","thumb":"base64:"}}
                """);
        assertReloads();
    }

    @Test
    void aDamagedBlobFailsBeforeItsRecordEnds() throws IOException {
        create(FILES);
        load(LoadMode.APPEND, "{'type':'File','data':{'name':'a'}}");
        put("a", new byte[777_777], null);
        try (Stream<Path> files = Files.walk(root)) {
            Path object = files.filter(file -> file.toString().contains("/blobs/") && Files.isRegularFile(file))
                    .findAny()
                    .orElseThrow();
            byte[] bytes = Files.readAllBytes(object);
            bytes[bytes.length / 2]++;
            Files.write(object, bytes);
        }

        var out = new ByteArrayOutputStream();
        refused(ErrorCode.CORRUPT, "fails its hash", () -> graph.snapshot().export(List.of(), out));
        assertThat(out.toString(UTF_8)).isNotEmpty().doesNotContain("}");
    }

    @Test
    void aSnapshotIsExportedWhateverIsWrittenLater() throws IOException {
        create(FILES);
        load(LoadMode.APPEND, file("a", new byte[] {1}, "old"));
        Snapshot before = graph.snapshot();
        load(LoadMode.OVERWRITE, file("b", new byte[] {2}, "new"));
        graph.fold();

        assertThat(export(before)).isEqualTo(file("a", new byte[] {1}, "old"));
    }

    @Test
    void filesOlderThanTheSchemaAreWrittenUnderIt() throws IOException {
        create("node A { name: String @key  gone: I32? }");
        load(LoadMode.APPEND, "{'type':'A','data':{'name':'x','gone':1}}");
        graph.fold();
        graph.applySchema(
                WriteOptions.DEFAULT,
                "node B @rename_from(\"A\") { title: String @key @rename_from(\"name\")  more: I32? }",
                DataLoss.ALLOWED);

        assertThat(export()).isEqualTo("{\"type\":\"B\",\"id\":\"x\",\"data\":{\"title\":\"x\"}}\n");
        assertReloads();
    }

    @Test
    void aKeyWhoseMembersWereRenamedOutOfOrderReloadsOnlyAfterTheSameRename() throws IOException {
        String first = "node P { a: String  b: String  @key(a, b) }";
        String renamed = "node P { z: String @rename_from(\"a\")  b: String  @key(z, b) }";
        create(first);
        load(LoadMode.APPEND, "{'type':'P','data':{'a':'1','b':'2'}}");
        graph.applySchema(WriteOptions.DEFAULT, renamed, DataLoss.ALLOWED);
        String records = export();

        assertThatThrownBy(this::assertReloads).hasMessageContaining("the @key of P makes it");
        try (Graph copy = Graph.create(elsewhere.resolve("renamed"), first, GraphOptions.defaults())) {
            copy.applySchema(WriteOptions.DEFAULT, renamed, DataLoss.ALLOWED);
            load(copy, LoadMode.APPEND, records);
            assertThat(export(copy.snapshot())).isEqualTo(records);
        }
    }

    private void assertReloads() throws IOException {
        String records = export();
        String schema = graph.snapshot().catalog().source();
        try (Graph copy = Graph.create(elsewhere.resolve("copy"), schema, GraphOptions.defaults())) {
            load(copy, LoadMode.APPEND, records);
            assertThat(export(copy.snapshot())).isEqualTo(records);
        }
    }

    private void put(String name, byte[] content, String mediaType) {
        var cell = BlobSelector.node("File", name, "body");
        graph.putBlob(WriteOptions.DEFAULT, cell, new ByteArrayInputStream(content), mediaType, BlobCondition.ALWAYS);
    }

    private String export(String... types) throws IOException {
        return export(graph.snapshot(), types);
    }

    private static String export(Snapshot snapshot, String... types) throws IOException {
        var out = new ByteArrayOutputStream();
        snapshot.export(List.of(types), out);
        return out.toString(UTF_8);
    }

    private static String file(String name, byte[] body, String note) {
        return """
                {"type":"File","id":"%s","data":{"name":"%1$s","body":"base64:%s","note":"%s"}}
                """.formatted(name, Base64.getEncoder().encodeToString(body), note);
    }

    private static byte[] bytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
