/** Bulk loads beside Kuzu's {@code COPY}. After the last round, every store must give the same answers. */
@NullMarked
package omnigraph.bench.load;

import org.jspecify.annotations.NullMarked;
