/** Servers whose graph is on an object store. */
@NullMarked
package omnigraph.bench.replicas;

import org.jspecify.annotations.NullMarked;
