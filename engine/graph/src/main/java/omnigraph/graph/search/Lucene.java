package omnigraph.graph.search;

import java.util.logging.Level;
import java.util.logging.Logger;

/** Comes before the first use of Lucene. */
public final class Lucene {
    /** Held, since a logger that is collected forgets its level. */
    private static final Logger SIMD_NOTICES = Logger.getLogger("org.apache.lucene.internal.vectorization");

    private Lucene() {}

    /** Stops it from saying on stderr whether it found the vector module, unless the application chose a level. */
    public static void quiet() {
        if (SIMD_NOTICES.getLevel() == null) {
            SIMD_NOTICES.setLevel(Level.OFF);
        }
    }
}
