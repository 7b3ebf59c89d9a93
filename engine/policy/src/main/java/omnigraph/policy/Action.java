package omnigraph.policy;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a rule can permit. */
public enum Action {
    READ(Resource.GRAPH, Side.BRANCH),
    EXPORT(Resource.GRAPH, Side.BRANCH),
    CHANGE(Resource.GRAPH, Side.BRANCH),
    MAINTAIN(Resource.GRAPH, Side.BRANCH),
    SCHEMA_APPLY(Resource.GRAPH, Side.TARGET_BRANCH),
    BRANCH_CREATE(Resource.GRAPH, Side.TARGET_BRANCH),
    BRANCH_DELETE(Resource.GRAPH, Side.TARGET_BRANCH),
    BRANCH_MERGE(Resource.GRAPH, Side.TARGET_BRANCH),
    BRANCH_CLAIM(Resource.GRAPH, Side.TARGET_BRANCH),
    COMMIT_PUBLISH(Resource.GRAPH, Side.TARGET_BRANCH),
    COMMIT_DROP(Resource.GRAPH, Side.TARGET_BRANCH),
    INVOKE_QUERY(Resource.GRAPH, null),
    RECLAIM(Resource.GRAPH, null),
    ADMIN(Resource.GRAPH, null),
    GRAPH_LIST(Resource.SERVER, null),
    CONFIG_MANAGE(Resource.CLUSTER, null);

    /** The kind of thing that an action is done to. */
    enum Resource {
        GRAPH,
        SERVER,
        CLUSTER
    }

    /** Which of a request's two branches a scope tests. */
    enum Side {
        BRANCH("branch"),
        TARGET_BRANCH("target_branch");

        final String word;

        Side(String word) {
            this.word = word;
        }

        String scopeKey() {
            return word + "_scope";
        }
    }

    final Resource resource;
    final @Nullable Side scopedBy;

    Action(Resource resource, @Nullable Side scopedBy) {
        this.resource = resource;
        this.scopedBy = scopedBy;
    }

    /** As a policy file spells it. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isAboutGraphs() {
        return resource == Resource.GRAPH;
    }
}
