/** The operations that look after a graph's storage, and what they report. */
@NullMarked
package omnigraph.async.maintain;

import org.jspecify.annotations.NullMarked;
