/**
 * The typed form of a query: a relational algebra that says what the answer is and nothing of how to find it.
 *
 * <p>A row of a {@link omnigraph.compiler.ir.Relation} binds {@link omnigraph.compiler.ir.Variable}s to entities and
 * {@link omnigraph.compiler.ir.Slot}s to computed values. Every name is resolved, every conversion is explicit, and
 * every rule of the surface language (tie breaks, grouping keys, direction of a traversal) is spelled out, so nothing
 * after the compiler knows the syntax.
 */
@NullMarked
package omnigraph.compiler.ir;

import org.jspecify.annotations.NullMarked;
