package omnigraph.bench.reads;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The timing loop of every embedded contender. It needs only the JDK, since it also runs on the peers' class paths. */
public final class EmbeddedLoop {
    public static final String REPLY = "REPLY ";

    /** Timing every read would cost a fair part of the fastest ones, so those are sampled. */
    private static final int FAST_READS_PER_TIMED_READ = 16;

    private static final long FAST_READ_NANOS = 100_000;

    private EmbeddedLoop() {}

    public interface Database {
        /** Runs the query on a fresh snapshot, and hands over every value of every row. */
        void read(Query query, Map<String, Object> parameters, Consumer<@Nullable Object> values);
    }

    /** Obeys {@link EmbeddedReader}'s commands until its input ends. */
    public static void serve(Database database) throws IOException {
        var commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = commands.readLine()) != null; ) {
            String[] words = line.split("\t", -1);
            Query query = Stream.<Query>concat(Stream.of(Work.values()), Stream.of(Analysis.values()))
                    .filter(candidate -> candidate.label().equals(words[1]))
                    .findAny()
                    .orElseThrow();
            int number = Integer.parseInt(words[2]);
            reply(
                    words[0].equals("answer")
                            ? answer(database, query, number)
                            : measure(database, query, number, Duration.parse(words[3])));
        }
    }

    public static void reply(String text) {
        System.out.println(REPLY + text);
    }

    private static String answer(Database database, Query query, int page) {
        var values = new StringJoiner("\t");
        database.read(query, query.sampleParameters(page), value -> values.add(String.valueOf(value)));
        return values.toString();
    }

    private static String measure(Database database, Query query, int pages, Duration length) {
        var random = new SplittableRandom();
        // Reported, so that the JIT cannot skip making the values.
        long[] checksum = {0};
        Consumer<@Nullable Object> values = value -> checksum[0] += Objects.hashCode(value);
        LongStream.Builder latencies = LongStream.builder();
        long reads = 0, start = System.nanoTime(), now = start;
        while (now - start < length.toNanos()) {
            int batch = now - start < reads * FAST_READ_NANOS ? FAST_READS_PER_TIMED_READ : 1;
            long before = now;
            for (int i = 1; i <= batch; i++) {
                if (i == batch) {
                    before = System.nanoTime();
                }
                database.read(query, query.parameters(random.nextInt(pages), random), values);
            }
            now = System.nanoTime();
            latencies.add(now - before);
            reads += batch;
        }
        long[] sorted = latencies.build().sorted().toArray();
        return reads + "\t" + (now - start) + "\t" + sorted[(int) (sorted.length * 0.99)] + "\t" + checksum[0];
    }
}
