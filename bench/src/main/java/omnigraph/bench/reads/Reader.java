package omnigraph.bench.reads;

import java.io.IOException;
import java.util.List;
import omnigraph.bench.Contender;

/** A database behind one of its doors. */
interface Reader {
    /** The values of every row as text, in any order. */
    List<String> answer(Work work, String slug) throws IOException, InterruptedException;

    /** Does the work for random pages, as fast as it can. */
    Contender contender(Work work, int pages, int clients);
}
