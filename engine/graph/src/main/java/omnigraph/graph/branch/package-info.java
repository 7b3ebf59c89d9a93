/**
 * Branches, and commits that are off their branch. A branch is a pointer into the history, so none of these writes looks
 * at a table, and each costs a few lookups however many branches and commits there are.
 */
@NullMarked
package omnigraph.graph.branch;

import org.jspecify.annotations.NullMarked;
