/** Where a graph's bytes live. Nothing here knows what they mean. */
@NullMarked
package omnigraph.storage;

import org.jspecify.annotations.NullMarked;
