package omnigraph.policy;

import static java.util.stream.Collectors.toSet;

import com.cedarpolicy.AuthorizationEngine;
import com.cedarpolicy.BasicAuthorizationEngine;
import com.cedarpolicy.model.AuthorizationRequest;
import com.cedarpolicy.model.AuthorizationResponse;
import com.cedarpolicy.model.AuthorizationSuccessResponse;
import com.cedarpolicy.model.entity.Entity;
import com.cedarpolicy.model.exception.AuthException;
import com.cedarpolicy.model.exception.CacheException;
import com.cedarpolicy.model.policy.Policy;
import com.cedarpolicy.model.policy.PolicySet;
import com.cedarpolicy.value.EntityTypeName;
import com.cedarpolicy.value.EntityUID;
import com.cedarpolicy.value.PrimBool;
import com.cedarpolicy.value.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.policy.Action.Side;

/** A policy's rules as a Cedar policy set: one {@code permit} for each rule and action. */
final class CedarRules {
    static {
        CedarLibrary.load();
    }

    private static final AuthorizationEngine ENGINE = new BasicAuthorizationEngine();
    private static final EntityTypeName ACTOR = type("Actor");
    private static final EntityTypeName GROUP = type("Group");
    private static final EntityTypeName ACTION = type("Action");

    private final EntityUID graph;
    private final PolicySet permits;

    CedarRules(List<Rule> rules, String graphId) {
        graph = type("Graph").of(graphId);
        Set<Policy> policies = new HashSet<>();
        for (Rule rule : rules) {
            for (Action action : rule.actions()) {
                policies.add(new Policy(permit(rule, action), permitId(rule, action)));
            }
        }
        permits = new PolicySet(policies);
        try {
            permits.cache();
        } catch (CacheException e) {
            throw new GraphException(ErrorCode.INTERNAL, "Cedar refused the compiled policy", e);
        }
    }

    static String permitId(Rule rule, Action action) {
        return rule.id() + "/" + action.word();
    }

    Decision decide(String actor, Set<String> groups, Action action, Standing branch, Standing target) {
        return ask(actor, groups, action, branch, target).isAllowed() ? Decision.ALLOW : Decision.DENY;
    }

    /** The answer's reasons are the ids of the permits that apply. */
    AuthorizationSuccessResponse ask(
            String actor, Set<String> groups, Action action, Standing branch, Standing target) {
        Map<String, Value> context = new HashMap<>();
        describe(context, Side.BRANCH, branch);
        describe(context, Side.TARGET_BRANCH, target);
        EntityUID principal = ACTOR.of(actor);
        var member = new Entity(principal, groups.stream().map(GROUP::of).collect(toSet()));
        var request = new AuthorizationRequest(principal, ACTION.of(action.word()), resource(action), context);
        AuthorizationResponse response;
        try {
            response = ENGINE.isAuthorized(request, permits, Set.of(member));
        } catch (AuthException e) {
            throw new GraphException(ErrorCode.INTERNAL, "Cedar could not decide", e);
        }
        return response.success.orElseThrow(
                () -> new GraphException(ErrorCode.INTERNAL, "Cedar could not decide: " + response));
    }

    /** Names enter the text only through {@code toCedarExpr}, which has Cedar quote them. */
    private String permit(Rule rule, Action action) {
        return "permit (principal in %s, action == %s, resource == %s) when { %s };"
                .formatted(
                        GROUP.of(rule.group()).toCedarExpr(),
                        ACTION.of(action.word()).toCedarExpr(),
                        resource(action).toCedarExpr(),
                        action.scopedBy == null ? "true" : condition(rule.scope(), action.scopedBy));
    }

    private static String condition(Rule.Scope scope, Side side) {
        return switch (scope) {
            case ANY -> "true";
            case PROTECTED -> "context.has_%1$s && context.%1$s_is_protected".formatted(side.word);
            case UNPROTECTED -> "context.has_%1$s && !context.%1$s_is_protected".formatted(side.word);
        };
    }

    private static void describe(Map<String, Value> context, Side side, Standing standing) {
        context.put("has_" + side.word, new PrimBool(standing != Standing.UNNAMED));
        context.put(side.word + "_is_protected", new PrimBool(standing == Standing.PROTECTED));
    }

    private EntityUID resource(Action action) {
        return switch (action.resource) {
            case GRAPH -> graph;
            case SERVER -> type("Server").of("root");
            case CLUSTER -> type("Cluster").of("root");
        };
    }

    private static EntityTypeName type(String name) {
        return EntityTypeName.parse("Omnigraph::" + name).orElseThrow();
    }
}
