/**
 * Who may do what. A {@link omnigraph.policy.Policy} is a checked YAML file; a {@link omnigraph.policy.Gate} is that
 * policy compiled to Cedar for one graph. Rules only permit, so whatever no rule names is denied.
 *
 * <p>Only compiling a gate loads Cedar's native library. A gate never changes: a new policy is a new gate, with no
 * decisions remembered.
 */
@NullMarked
package omnigraph.policy;

import org.jspecify.annotations.NullMarked;
