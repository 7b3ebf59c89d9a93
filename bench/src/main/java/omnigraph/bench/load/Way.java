package omnigraph.bench.load;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import omnigraph.bench.Child;
import omnigraph.bench.OurServer;
import omnigraph.bench.Workspace;
import omnigraph.bench.reads.EmbeddedLoop;
import omnigraph.graph.load.LoadMode;

/** How we take a dataset. */
enum Way {
    CSV_EMBEDDED,
    CSV_COMMAND,
    JSONL_EMBEDDED,
    JSONL_COMMAND,
    /** Replaces every node of a loaded store. */
    MERGE_EMBEDDED;

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    boolean suits(Dataset data) {
        return data.jsonl() != null || (this != JSONL_EMBEDDED && this != JSONL_COMMAND);
    }

    Path folder() {
        return Workspace.WORK.resolve("load-" + label().replace(' ', '-'));
    }

    /** Fills the {@link #folder} anew. {@code embedded} runs {@link OurLoader}. */
    Duration time(Dataset data, Child embedded) throws IOException, InterruptedException {
        OurServer.init(Workspace.fresh(folder().getFileName().toString()), data.schema());
        return switch (this) {
            case CSV_EMBEDDED -> embed(embedded, LoadMode.APPEND, data.files());
            case JSONL_EMBEDDED -> ask(embedded, LoadMode.APPEND, String.valueOf(data.jsonl()));
            case MERGE_EMBEDDED -> {
                embed(embedded, LoadMode.APPEND, data.files());
                yield embed(embedded, LoadMode.MERGE, data.files().subList(0, 1));
            }
            case CSV_COMMAND, JSONL_COMMAND -> {
                long start = System.nanoTime();
                command(data);
                yield Duration.ofNanos(System.nanoTime() - start);
            }
        };
    }

    private void command(Dataset data) throws IOException, InterruptedException {
        if (this == JSONL_COMMAND) {
            OurServer.load(folder(), Objects.requireNonNull(data.jsonl()));
            return;
        }
        for (Dataset.Csv file : data.files()) {
            OurServer.load(folder(), file.path(), "--type", file.type(), "--header", "--columns", file.columns());
        }
    }

    private Duration embed(Child embedded, LoadMode mode, List<Dataset.Csv> files) throws IOException {
        Duration total = Duration.ZERO;
        for (Dataset.Csv file : files) {
            total = total.plus(ask(embedded, mode, file.path().toString(), file.type(), file.columns()));
        }
        return total;
    }

    private Duration ask(Child embedded, LoadMode mode, String... source) throws IOException {
        var words = new ArrayList<>(List.of(OurServer.store(folder()).toString(), mode.name()));
        words.addAll(List.of(source));
        embedded.tell(String.join("\t", words));
        return Duration.ofNanos(Long.parseLong(embedded.await(EmbeddedLoop.REPLY)));
    }
}
