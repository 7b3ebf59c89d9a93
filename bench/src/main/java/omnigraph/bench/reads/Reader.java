package omnigraph.bench.reads;

import java.io.IOException;
import java.util.List;

/** A database behind one of its doors. */
interface Reader {
    /** The values of every row as text, given the query's {@link Query#sampleParameters} for the page. */
    List<String> answer(Query query, int page) throws IOException, InterruptedException;
}
