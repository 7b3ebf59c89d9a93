package omnigraph.graph;

import static java.nio.charset.StandardCharsets.UTF_8;
import static omnigraph.compiler.error.ErrorCode.CONSTRAINT_VIOLATED;
import static omnigraph.compiler.error.ErrorCode.INVALID_INPUT;
import static omnigraph.graph.load.LoadMode.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import omnigraph.compiler.type.JsonStrings;
import omnigraph.graph.load.LoadFormat;
import omnigraph.graph.write.WriteOptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Inputs of many chunks, whose records are full of what could be taken for the end of one. */
class ChunkedLoadTest extends GraphFixture {
    private static final int RECORDS = 12_000;
    private static final List<String> PIECES =
            List.of("\n", "\r\n", "\r", "\"", "\"\"", ",", ",\"", "}\n{", "\\", "ö", "語", "🎻", "some plain words");

    enum Style {
        CSV("\n"),
        CSV_WINDOWS("\r\n"),
        CSV_OLD_MAC("\r"),
        JSONL("\n"),
        JSONL_INDENTED("\r\n"),
        /** It cannot be cut, so it is parsed as a stream. */
        JSONL_ON_ONE_LINE(" ");

        final String lineEnd;

        Style(String lineEnd) {
            this.lineEnd = lineEnd;
        }

        boolean isCsv() {
            return name().startsWith("CSV");
        }

        private String spell(Note note) {
            if (isCsv()) {
                return "%s,\"%s\",%s".formatted(note.name, note.text.replace("\"", "\"\""), note.stars);
            }
            return "{~\"type\":\"Note\",~\"data\":{~\"name\":\"%s\",~\"text\":%s,~\"stars\":%s~}~}"
                    .replace("~", this == JSONL_INDENTED ? "\r\n  " : "")
                    .formatted(note.name, JsonStrings.quote(note.text), note.stars);
        }
    }

    private record Note(String name, String text, String stars) {}

    private final Random random = new Random(7);
    private final List<Note> notes = new ArrayList<>();
    private final StringBuilder file = new StringBuilder();
    private final List<Integer> starts = new ArrayList<>();

    @BeforeEach
    void createGraph() {
        create("node Note { name: String @key  text: String  stars: I32  @range(stars, 0..5) }", TINY_OVERLAYS);
        for (int i = 0; i < RECORDS; i++) {
            var text = new StringBuilder("a");
            random.ints(random.nextInt(60), 0, PIECES.size()).forEach(piece -> text.append(PIECES.get(piece)));
            notes.add(new Note("n" + i, text.toString(), Integer.toString(i % 6)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyRecordArrivesWhole(Style style) {
        notes.set(RECORDS / 2, new Note("long", "}\n{\",".repeat(600_000), "5"));

        load(style, save(style));

        List<String> expected = notes.stream()
                .map(note -> note.name + " " + note.text + " " + note.stars)
                .sorted()
                .toList();
        List<String> loaded = rows("match { $n: Note } return { $n.name, $n.text, $n.stars }");
        assertThat(loaded).hasSize(RECORDS);
        assertThat(IntStream.range(0, RECORDS).filter(i -> !loaded.get(i).equals(expected.get(i))))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theFirstFaultIsNamedByLinePropertyAndCause(Style style) throws IOException {
        // Every later chunk fails at its first record, and so sooner.
        for (int first :
                new int[] {RECORDS - 1, random.nextInt(RECORDS / 2, RECORDS - 1), random.nextInt(RECORDS / 2)}) {
            notes.set(first, new Note("bad", "a", "true"));
            for (int later = first + 1; later < RECORDS; later++) {
                notes.set(later, new Note("worse", notes.get(later).text, "9"));
            }
            InputStream input = save(style);

            var failure = refused(INVALID_INPUT, "true", () -> load(style, input));

            assertThat(failure).hasMessageStartingWith("line " + lineOf(first) + ": Note.stars: expected I32");
        }
        assertNothingIsLeft();
    }

    @ParameterizedTest
    @EnumSource
    void linesAreStillRightAfterARecordLongerThanAChunk(Style style) {
        notes.set(100, new Note("long", "ab\n".repeat(1 << 20), "5"));
        notes.set(RECORDS - 2, new Note("bad", "a", "6"));
        InputStream input = save(style);

        refused(
                CONSTRAINT_VIOLATED,
                "line " + lineOf(RECORDS - 2) + ": Note.stars is 6, which is outside",
                () -> load(style, input));
    }

    @ParameterizedTest
    @EnumSource
    void aRepeatedIdNamesBothLines(Style style) {
        notes.set(RECORDS - 7, notes.get(4_000));
        InputStream input = save(style);

        refused(
                INVALID_INPUT,
                "line %d: Note \"n4000\" is also on line %d".formatted(lineOf(RECORDS - 7), lineOf(4_000)),
                () -> load(style, input));
    }

    @ParameterizedTest
    @EnumSource(names = {"CSV", "JSONL"})
    void anInputThatBreaksOffLoadsNothing(Style style) throws IOException {
        InputStream broken = new SequenceInputStream(save(style), new InputStream() {
            @Override
            public int read() throws IOException {
                throw new IOException("the disk is gone");
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return read();
            }
        });

        refused(INVALID_INPUT, "the disk is gone", () -> load(style, broken));

        assertNothingIsLeft();
    }

    private InputStream save(Style style) {
        file.setLength(0);
        starts.clear();
        file.append(style.isCsv() ? "name,text,stars" + style.lineEnd : "");
        for (Note note : notes) {
            starts.add(file.length());
            file.append(style.spell(note)).append(style.lineEnd.repeat(random.nextInt(1, 3)));
        }
        return new ByteArrayInputStream(file.toString().getBytes(UTF_8));
    }

    private long lineOf(int record) {
        return file.substring(0, starts.get(record) + 1).lines().count();
    }

    private void load(Style style, InputStream input) {
        graph.load(WriteOptions.DEFAULT, APPEND, style.isCsv() ? new LoadFormat.Csv("Note") : LoadFormat.JSONL, input);
    }

    private void assertNothingIsLeft() throws IOException {
        try (var files = Files.walk(root)) {
            assertThat(files.filter(Files::isRegularFile))
                    .allMatch(path -> path.startsWith(root.resolve("__manifest")));
        }
    }
}
