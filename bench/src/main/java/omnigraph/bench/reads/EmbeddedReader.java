package omnigraph.bench.reads;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import omnigraph.bench.Child;
import omnigraph.bench.Contender;
import omnigraph.bench.Sample;

/** Directs the {@link EmbeddedLoop} of a child process, which reads on one thread. */
record EmbeddedReader(Child process) implements Reader, AutoCloseable {

    @Override
    public List<String> answer(Work work, String slug) throws IOException {
        return ask("answer " + work + " " + slug).toList();
    }

    @Override
    public Contender contender(Work work, int pages, int clients) {
        return length -> {
            Duration cpuBefore = process.cpu();
            long[] reply = ask("measure " + work + " " + pages + " " + length)
                    .mapToLong(Long::parseLong)
                    .toArray();
            long reads = reply[0], nanos = reply[1], p99Nanos = reply[2];
            Duration cpu = process.cpu().minus(cpuBefore);
            process.settle();
            return Sample.of(reads, 0, Duration.ofNanos(nanos), (double) p99Nanos / 1000, cpu);
        };
    }

    private Stream<String> ask(String command) throws IOException {
        process.tell(command);
        return Stream.of(process.await(EmbeddedLoop.REPLY).split("\t")).filter(value -> !value.isEmpty());
    }

    @Override
    public void close() throws IOException {
        try (process) {
            process.finish();
        }
    }
}
