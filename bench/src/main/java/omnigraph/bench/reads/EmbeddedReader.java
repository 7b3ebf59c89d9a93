package omnigraph.bench.reads;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import omnigraph.bench.Child;
import omnigraph.bench.Contender;
import omnigraph.bench.OurServer;
import omnigraph.bench.Sample;
import omnigraph.bench.Settings;

/** Directs the {@link EmbeddedLoop} of a child process, which runs one query at a time. */
record EmbeddedReader(Child process) implements Reader, AutoCloseable {

    static EmbeddedReader ours(Path folder, Settings settings) throws IOException {
        String store = OurServer.store(folder).toString();
        return start("omnigraph", Child.java(settings.recordingOptions("embedded"), OurEmbedded.class, store));
    }

    static EmbeddedReader start(String name, ProcessBuilder command) throws IOException {
        return new EmbeddedReader(Child.conversing(name + "-embedded", command));
    }

    @Override
    public List<String> answer(Query query, int page) throws IOException {
        return ask("answer", query.label(), page).toList();
    }

    Contender contender(Query query, LinkGraph graph) {
        return length -> {
            Duration cpuBefore = process.cpu();
            long[] reply = ask("measure", query.label(), graph.pages(), length)
                    .mapToLong(Long::parseLong)
                    .toArray();
            long reads = reply[0], nanos = reply[1], p99Nanos = reply[2];
            Duration cpu = process.cpu().minus(cpuBefore);
            process.settle();
            return Sample.of(reads, 0, Duration.ofNanos(nanos), (double) p99Nanos / 1000, cpu);
        };
    }

    String awaitReply() throws IOException {
        return process.await(EmbeddedLoop.REPLY);
    }

    private Stream<String> ask(Object... words) throws IOException {
        process.tell(Stream.of(words).map(Object::toString).collect(Collectors.joining("\t")));
        return Stream.of(awaitReply().split("\t")).filter(value -> !value.isEmpty());
    }

    @Override
    public void close() throws IOException {
        try (process) {
            process.finish();
        }
    }
}
