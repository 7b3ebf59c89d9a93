package omnigraph.graph.text;

import java.io.IOException;
import org.apache.lucene.util.FixedBitSet;

/** Some rows of a table, as one search sees them. The counts of all parts add up to those of the live rows. */
interface Part {
    /** Its share of the values that are not null. A share may be negative. */
    long values();

    /** Its share of their terms, with repeats. */
    long length() throws IOException;

    /** Its share of the values that hold the term. */
    long holders(String term) throws IOException;

    /** Sets the bit of each row that matches, live or not. */
    void mark(TextQuery query, FixedBitSet rows) throws IOException;

    /** Offers each row that holds a term and may reach the bar, live or not. */
    void score(Bm25 formula, Shortlist shortlist) throws IOException;
}
