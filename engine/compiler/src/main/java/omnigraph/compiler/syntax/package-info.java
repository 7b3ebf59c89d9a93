/**
 * Text to syntax trees. Only this package knows ANTLR, and it knows nothing of catalogs.
 *
 * <p>A tree's {@code at} is an index in code points, which {@link omnigraph.compiler.syntax.Source} turns into a
 * position. Nesting is limited here, so later passes may recurse freely.
 */
@NullMarked
package omnigraph.compiler.syntax;

import org.jspecify.annotations.NullMarked;
