package omnigraph.bench.reads;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** The timing loop of both embedded contenders. It needs only the JDK, since it also runs on Neo4j's class path. */
public final class EmbeddedLoop {
    static final String REPLY = "REPLY ";

    /** Timing every read would cost a fair part of the fastest ones. */
    private static final int READS_PER_TIMED_READ = 16;

    private EmbeddedLoop() {}

    public interface Database {
        /** Runs the read on a fresh snapshot, and hands over every value of every row. */
        void read(Work work, String slug, Consumer<Object> values);
    }

    /** Obeys {@link EmbeddedReader}'s commands until its input ends. */
    public static void serve(Database database) throws IOException {
        var commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = commands.readLine()) != null; ) {
            String[] words = line.split(" ", -1);
            Work work = Work.valueOf(words[1]);
            System.out.println(REPLY
                    + (words[0].equals("answer")
                            ? answer(database, work, words[2])
                            : measure(database, work, Integer.parseInt(words[2]), Duration.parse(words[3]))));
        }
    }

    private static String answer(Database database, Work work, String slug) {
        var values = new StringJoiner("\t");
        database.read(work, slug, value -> values.add(value.toString()));
        return values.toString();
    }

    private static String measure(Database database, Work work, int pages, Duration length) {
        var random = ThreadLocalRandom.current();
        // Reported, so that the JIT cannot skip making the values.
        long[] checksum = {0};
        Consumer<Object> values = value -> checksum[0] += value.hashCode();
        LongStream.Builder latencies = LongStream.builder();
        long reads = 0, start = System.nanoTime(), now = start;
        while (now - start < length.toNanos()) {
            long before = now;
            for (int i = 1; i <= READS_PER_TIMED_READ; i++) {
                if (i == READS_PER_TIMED_READ) {
                    before = System.nanoTime();
                }
                database.read(work, LinkGraph.slug(random.nextInt(pages)), values);
            }
            now = System.nanoTime();
            latencies.add(now - before);
            reads += READS_PER_TIMED_READ;
        }
        long[] sorted = latencies.build().sorted().toArray();
        return reads + "\t" + (now - start) + "\t" + sorted[(int) (sorted.length * 0.99)] + "\t" + checksum[0];
    }
}
