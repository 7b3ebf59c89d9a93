package omnigraph.policy;

import java.util.Set;

/** Permits a group some actions, all on one kind of resource. */
record Rule(String id, String group, Set<Action> actions, Scope scope) {

    /** The last two fail when the request names no branch. */
    enum Scope {
        ANY,
        PROTECTED,
        UNPROTECTED
    }

    boolean isAboutGraphs() {
        return actions.stream().allMatch(Action::isAboutGraphs);
    }
}
