package omnigraph.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import omnigraph.bench.reads.EmbeddedLoop;
import omnigraph.graph.Graph;
import omnigraph.graph.GraphOptions;
import omnigraph.graph.load.LoadFormat;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.write.WriteOptions;

/** Our embedded side. Like Kuzu's, its time runs from opening the store to closing it. */
public final class OurLoader {
    private OurLoader() {}

    /** Each line of input has a store, a mode and a file; for CSV, also its type and columns. Replies in nanoseconds. */
    public static void main(String[] args) throws IOException {
        var commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = commands.readLine()) != null; ) {
            String[] words = line.split("\t", -1);
            LoadFormat format = words.length == 3
                    ? LoadFormat.JSONL
                    : new LoadFormat.Csv(words[3]).withColumns(List.of(words[4].split(",", -1)));
            long start = System.nanoTime();
            try (Graph graph = Graph.open(Path.of(words[0]), GraphOptions.defaults());
                    InputStream source = Files.newInputStream(Path.of(words[2]))) {
                graph.load(WriteOptions.DEFAULT, LoadMode.valueOf(words[1]), format, source);
            }
            EmbeddedLoop.reply(Long.toString(System.nanoTime() - start));
        }
    }
}
