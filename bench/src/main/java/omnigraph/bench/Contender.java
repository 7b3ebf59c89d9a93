package omnigraph.bench;

import java.io.IOException;
import java.time.Duration;

/** One system doing the work of one row. */
public interface Contender {
    Sample measure(Duration length) throws IOException, InterruptedException;
}
