package omnigraph.policy;

import java.util.List;

/**
 * Why a policy answers a question as it does.
 *
 * @param groups the actor's, by name
 * @param permitting the ids of the rules that allow it, in the file's order
 * @param outOfScope the rules that give the actor this action, but not on these branches
 */
public record Explanation(List<String> groups, List<String> permitting, List<Miss> outOfScope) {

    /** {@code scope} is as the file has it, such as {@code branch_scope: protected}. */
    public record Miss(String rule, String scope) {}

    public Decision decision() {
        return permitting.isEmpty() ? Decision.DENY : Decision.ALLOW;
    }
}
