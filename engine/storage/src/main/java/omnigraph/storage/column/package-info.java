/**
 * Columns of values in primitive arrays. The same classes hold a decoded data file, the rows of a load on their way
 * to one, and a batch inside a running query.
 *
 * <p>A column grows while one thread owns it. Once it is shared, nobody changes it.
 */
@NullMarked
package omnigraph.storage.column;

import org.jspecify.annotations.NullMarked;
