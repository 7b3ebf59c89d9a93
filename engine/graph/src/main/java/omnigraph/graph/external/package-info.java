/**
 * Reads what lies outside the graph, on behalf of a caller who may not be trusted with the machine.
 *
 * <p>Nothing is opened unless it is under a base that the operator has allowed. What is opened is what was checked: the
 * normalized location, with no redirect followed and no link leading out. No message repeats a URI's credentials or
 * query.
 */
@NullMarked
package omnigraph.graph.external;

import org.jspecify.annotations.NullMarked;
