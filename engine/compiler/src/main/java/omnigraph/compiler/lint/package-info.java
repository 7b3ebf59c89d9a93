/** Checks every query of a file, and says what each takes, gives, reads and writes. */
@NullMarked
package omnigraph.compiler.lint;

import org.jspecify.annotations.NullMarked;
