package omnigraph.policy;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Remembers Cedar's decisions. One depends only on the actor, the action and the standing of two branches, so each
 * actor that the policy names has a small table of them. Nothing that a client sends can grow or flush it.
 */
final class PolicyGate implements Gate {
    private static final int STANDINGS = Standing.values().length;
    private static final int QUESTIONS = Action.values().length * STANDINGS * STANDINGS;

    private final Map<String, Member> members = new HashMap<>();
    private final Set<String> protectedBranches;
    private final CedarRules cedar;

    private static final class Member {
        final String name;
        final Set<String> groups = new HashSet<>();
        final AtomicReferenceArray<Decision> decisions = new AtomicReferenceArray<>(QUESTIONS);
        boolean hasGrant;

        Member(String name) {
            this.name = name;
        }
    }

    PolicyGate(Policy policy, CedarRules cedar) {
        this.protectedBranches = policy.protectedBranches;
        this.cedar = cedar;
        for (Rule rule : policy.rules) {
            for (String actor : policy.groups.getOrDefault(rule.group(), Set.of())) {
                Member member = members.computeIfAbsent(actor, Member::new);
                member.groups.add(rule.group());
                member.hasGrant |= rule.isAboutGraphs();
            }
        }
    }

    @Override
    public boolean hasGrant(@Nullable String actor) {
        Member member = members.get(actor);
        return member != null && member.hasGrant;
    }

    @Override
    public @Nullable Decision cached(Access access) {
        Member member = members.get(access.actor());
        return member == null ? Decision.DENY : member.decisions.get(question(access));
    }

    @Override
    public Decision decide(Access access) {
        Member member = members.get(access.actor());
        if (member == null) {
            return Decision.DENY;
        }
        int question = question(access);
        Decision decision = member.decisions.get(question);
        if (decision == null) {
            decision = cedar.decide(
                    member.name,
                    member.groups,
                    access.action(),
                    standing(access.branch()),
                    standing(access.targetBranch()));
            member.decisions.set(question, decision);
        }
        return decision;
    }

    @SuppressWarnings("EnumOrdinal") // The table never leaves this object.
    private int question(Access access) {
        int branch = standing(access.branch()).ordinal();
        int target = standing(access.targetBranch()).ordinal();
        return (access.action().ordinal() * STANDINGS + branch) * STANDINGS + target;
    }

    private Standing standing(@Nullable String branch) {
        return Standing.of(branch, protectedBranches);
    }
}
