/** The one exception that every module throws, its codes, and the details that a caller can act on. */
@NullMarked
package omnigraph.compiler.error;

import org.jspecify.annotations.NullMarked;
