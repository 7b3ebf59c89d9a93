/**
 * Checks a {@code .gq} file against a catalog and lowers it to the IR, in one pass over each query.
 *
 * <p>The first fault in a query ends its check. Work is linear in the text, apart from the typing of traversals, whose
 * number is limited.
 */
@NullMarked
package omnigraph.compiler.query;

import org.jspecify.annotations.NullMarked;
