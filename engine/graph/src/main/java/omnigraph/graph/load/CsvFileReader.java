package omnigraph.graph.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.graph.state.Head;
import org.jspecify.annotations.Nullable;

/** Reads the header of a CSV file, and cuts the rest into chunks for the {@link Pipeline}. */
final class CsvFileReader {
    /** No name of a property holds any of these, so the one in a header is its delimiter. */
    static final String USUAL_DELIMITERS = ",;\t|";

    /** The line with which a file tells a spreadsheet its delimiter. */
    private static final Pattern DECLARED_DELIMITER = Pattern.compile("(?i)\"?sep=([^\"\\r\\n])\"?\\R");

    private static final int MAX_CHUNK_BYTES = 1 << 30;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;

    private final LoadFormat.Csv format;
    private final Head head;
    private final EntityType type;
    private final long recordMaxBytes;
    private final Input input;
    private final Pipeline pipeline;
    private @Nullable Character delimiter;
    private @Nullable CsvLayout layout;

    CsvFileReader(LoadFormat.Csv format, Head head, long recordMaxBytes, Input input, Pipeline pipeline) {
        this.format = format;
        this.head = head;
        this.type = type(format, head.catalog());
        this.recordMaxBytes = recordMaxBytes;
        this.input = input;
        this.pipeline = pipeline;
        this.delimiter = format.delimiter();
    }

    /** Fails if no file could be read this way. */
    static void check(LoadFormat.Csv format, Catalog catalog) {
        EntityType type = type(format, catalog);
        if (!format.header() || !format.columns().isEmpty()) {
            CsvLayout.listed(type, format.columns(), List.of());
        }
    }

    void read() {
        while (layout == null && !input.isExhausted()) {
            Input.Chunk row = take(1);
            pipeline.parseHere(batch -> {
                if (format.header()) {
                    readHeader(row, batch);
                } else {
                    readFirstRecord(row, batch);
                }
            });
        }
        CsvLayout columns = layout;
        char separator = delimiter();
        while (columns != null && !input.isExhausted()) {
            // A row takes a cell in every column of its type, however few of them the file has.
            int share = Math.ceilDiv(type.columns().size(), 4 * columns.width());
            Input.Chunk chunk = take(Input.CHUNK_BYTES / share);
            pipeline.parse(chunk.length(), input.isExhausted(), batch -> {
                RowBuilder builder = batch.builder(type);
                new CsvRows(chunk, separator, recordMaxBytes).readInto(batch, row -> columns.add(row, builder));
            });
        }
    }

    /** Leaves the layout unknown if the row is blank or declares the delimiter. */
    private void readHeader(Input.Chunk row, Batch batch) {
        String text = new String(row.bytes(), row.from(), row.length(), UTF_8);
        Matcher declared = DECLARED_DELIMITER.matcher(text);
        if (declared.matches()) {
            delimiter = delimiter == null ? declared.group(1).charAt(0) : delimiter;
            batch.endAt(2);
            return;
        }
        char used = delimiter == null ? usualDelimiter(text) : delimiter;
        new CsvRows(row, used, recordMaxBytes).readInto(batch, names -> {
            delimiter = used;
            layout = format.columns().isEmpty()
                    ? CsvLayout.headed(type, names.all(), head)
                    : CsvLayout.listed(type, format.columns(), names.all());
        });
    }

    /** Leaves the layout unknown if the row is blank. */
    private void readFirstRecord(Input.Chunk row, Batch batch) {
        new CsvRows(row, delimiter(), recordMaxBytes).readInto(batch, first -> {
            CsvLayout listed = CsvLayout.listed(type, format.columns(), List.of());
            listed.checkIsNoHeader(first.all());
            listed.add(first, batch.builder(type));
            layout = listed;
        });
    }

    private static char usualDelimiter(String header) {
        String unquoted = header.replaceAll("\"[^\"]*+\"", "");
        return (char) unquoted.chars()
                .filter(c -> USUAL_DELIMITERS.indexOf(c) >= 0)
                .findFirst()
                .orElse(',');
    }

    private char delimiter() {
        return delimiter == null ? ',' : delimiter;
    }

    private Input.Chunk take(int bytes) {
        int most = (int) Math.min(MAX_CHUNK_BYTES - bytes, recordMaxBytes) + bytes + 2;
        byte[] separator = String.valueOf(delimiter()).getBytes(UTF_8);
        Input.Chunk chunk =
                input.take(bytes, most, (text, from, least, to) -> firstBoundary(text, from, least, to, separator));
        if (chunk != null) {
            return chunk;
        }
        // Shorter rows may come before the long one, and have faults of their own.
        Input.Chunk row = bytes > 1 ? take(1) : null;
        if (row == null) {
            pipeline.parseHere(batch -> batch.failAt(
                    1,
                    RecordLimit.exceeded(recordMaxBytes, input.buffered())
                            .at("the row is too long, or a quote is left open")));
            throw new AssertionError("a failed batch ends the load");
        }
        return row;
    }

    /** Follows the parser: a quote opens only at the start of a field, or right after a closing one. */
    private static int firstBoundary(byte[] bytes, int from, int least, int to, byte[] delimiter) {
        int closedAt = from - 1;
        for (int at = nextQuote(bytes, from, least - 1); at < to; at = nextQuote(bytes, at + 1, least - 1)) {
            byte next = bytes[at];
            if (next == '"') {
                if (at == closedAt + 1 || startsField(bytes, from, at, delimiter)) {
                    at = nextQuote(bytes, at + 1, to);
                    closedAt = at;
                }
            } else if (at + 1 >= least && (next == '\n' || (next == '\r' && at + 1 < to && bytes[at + 1] != '\n'))) {
                return at + 1;
            }
        }
        return Input.Boundaries.NONE;
    }

    /** Stops at {@code to} if there is none. One thread sees every byte here, so it takes eight at a time. */
    private static int nextQuote(byte[] bytes, int from, int to) {
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long quotesAsZeros = (long) WORDS.get(bytes, at) ^ (EACH_BYTE * '"');
            long zeros = (quotesAsZeros - EACH_BYTE) & ~quotesAsZeros & (EACH_BYTE << 7);
            if (zeros != 0) {
                return at + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
            }
        }
        while (at < to && bytes[at] != '"') {
            at++;
        }
        return at;
    }

    private static boolean startsField(byte[] bytes, int from, int at, byte[] delimiter) {
        return bytes[at - 1] == '\n'
                || bytes[at - 1] == '\r'
                || (at - delimiter.length >= from
                        && Arrays.equals(bytes, at - delimiter.length, at, delimiter, 0, delimiter.length));
    }

    private static EntityType type(LoadFormat.Csv format, Catalog catalog) {
        return new TypeName(format.type(), format.kind()).in(catalog);
    }
}
