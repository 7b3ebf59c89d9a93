/**
 * A checked schema. Types and properties are known by ids that are unique in the graph and survive renames, so
 * nothing stored depends on a name.
 */
@NullMarked
package omnigraph.compiler.catalog;

import org.jspecify.annotations.NullMarked;
