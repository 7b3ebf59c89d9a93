/** A quiet actor beside a flooding one, and what JWTs, a large policy and TLS add to the cost of a request. */
@NullMarked
package omnigraph.bench.overload;

import org.jspecify.annotations.NullMarked;
