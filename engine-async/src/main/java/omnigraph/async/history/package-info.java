/** The operations on branches and commits, and the {@code .gq} statements that stand for them. */
@NullMarked
package omnigraph.async.history;

import org.jspecify.annotations.NullMarked;
