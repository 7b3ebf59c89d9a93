package omnigraph.bench.search;

import java.io.IOException;
import java.util.concurrent.Callable;
import omnigraph.bench.Scoreboard;
import omnigraph.bench.Settings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "search",
        description = {
            "The top 10 of 100,000 documents, beside lance-java's own search. The rows over HTTP need wrk.",
            "Rows are named like 'nearest 128 all', 'nearest 768 1%%' and 'bm25 all'."
        })
public final class SearchBench implements Callable<Integer> {
    private static final int DOCUMENTS = 100_000;

    @Option(names = "--dimensions", split = ",", description = "Of the vectors.")
    private int[] dimensions = {128, 768};

    @Mixin
    private final Settings settings = new Settings();

    @Override
    public Integer call() throws IOException, InterruptedException {
        var scoreboard = new Scoreboard(settings);
        int documents = (int) (DOCUMENTS * settings.scale());
        for (int dimension : dimensions) {
            new NearestRows(new Embeddings(documents, dimension), settings, scoreboard).measure();
        }
        new Bm25Rows(new Passages(documents), settings, scoreboard).measure();
        scoreboard.print();
        return 0;
    }
}
