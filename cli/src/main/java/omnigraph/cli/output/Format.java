package omnigraph.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import omnigraph.async.wire.ResultFormat;

/** The ways to print the result of a read. None holds the whole result in memory. */
public enum Format {
    TABLE,
    JSON,
    JSONL,
    CSV,
    KV,
    ARROW;

    /** What to ask the graph for. */
    public ResultFormat asSent() {
        return this == ARROW ? ResultFormat.ARROW : ResultFormat.JSON;
    }

    /** For all but {@link #ARROW}, which is not text. */
    public void write(InputStream body, Writer out) throws IOException {
        switch (this) {
            case TABLE -> Table.write(new ReadBody(body), out);
            case JSON -> {
                new InputStreamReader(body, UTF_8).transferTo(out);
                out.write('\n');
            }
            case JSONL -> writeJsonLines(new ReadBody(body), out);
            case CSV -> Csv.write(new ReadBody(body), out);
            case KV -> writeKeysAndValues(new ReadBody(body), out);
            case ARROW -> throw new IllegalStateException("Arrow is passed on as it is");
        }
    }

    /** The first line gives the number of rows, so they wait in a file until they are counted. */
    private static void writeJsonLines(ReadBody body, Writer out) throws IOException {
        try (var spool = FileChannel.open(Files.createTempFile("omnigraph", ".jsonl"), READ, WRITE, DELETE_ON_CLOSE)) {
            Writer rows = Channels.newWriter(spool, UTF_8);
            long count = 0;
            for (; body.nextRow(); count++) {
                rows.append(body.json()).append('\n');
            }
            rows.flush();
            String ranking = body.field("ranking");
            out.write("{\"kind\":\"metadata\",\"query_name\":%s,\"target\":%s,\"row_count\":%s%s}\n"
                    .formatted(
                            body.field("query_name"),
                            body.field("target"),
                            count,
                            ranking.equals("null") ? "" : ",\"ranking\":" + ranking));
            Channels.newReader(spool.position(0), UTF_8).transferTo(out);
        }
    }

    private static void writeKeysAndValues(ReadBody body, Writer out) throws IOException {
        for (String gap = ""; body.nextRow(); gap = "\n") {
            out.write(gap);
            List<Cell> cells = body.cells();
            for (int i = 0; i < cells.size(); i++) {
                String value = cells.get(i).text();
                out.write(Printable.line(body.columns().get(i) + (value.isEmpty() ? ":" : ": " + value)) + "\n");
            }
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
