package omnigraph.policy;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import omnigraph.policy.Action.Side;
import omnigraph.policy.Rule.Scope;
import omnigraph.policy.YamlValue.Fields;
import org.jspecify.annotations.Nullable;

/** Checks a policy file, stopping at its first fault. */
final class PolicyParser {
    private PolicyParser() {}

    static Policy parse(YamlValue root) {
        // Published configurations label a policy with "kind", which decides nothing.
        Fields file = root.fields("version", "kind", "groups", "protected_branches", "rules");
        checkVersion(file);
        Map<String, Set<String>> groups = groups(file.optional("groups"));
        YamlValue branches = file.optional("protected_branches");
        return new Policy(
                groups, branches == null ? Set.of() : names(branches), rules(file.optional("rules"), groups.keySet()));
    }

    static void checkVersion(Fields file) {
        YamlValue version = file.required("version");
        if (!version.text().equals("1")) {
            throw version.error("the only version is 1");
        }
    }

    private static Map<String, Set<String>> groups(@Nullable YamlValue value) {
        Map<String, Set<String>> groups = new HashMap<>();
        if (value != null) {
            value.entries().forEach((name, members) -> {
                if (members.items().isEmpty()) {
                    throw members.error("a group needs at least one actor");
                }
                groups.put(name, names(members));
            });
        }
        return groups;
    }

    private static List<Rule> rules(@Nullable YamlValue value, Set<String> groups) {
        List<Rule> rules = new ArrayList<>();
        Set<String> ids = new HashSet<>();
        for (YamlValue item : value == null ? List.<YamlValue>of() : value.items()) {
            Fields rule = item.fields("id", "allow");
            YamlValue id = rule.required("id");
            if (!ids.add(id.text())) {
                throw id.error("another rule has the id '" + id.text() + "'");
            }
            Fields allow = rule.required("allow")
                    .fields("actors", "actions", Side.BRANCH.scopeKey(), Side.TARGET_BRANCH.scopeKey());
            YamlValue group = allow.required("actors").fields("group").required("group");
            if (!groups.contains(group.text())) {
                throw group.error("no group is named '" + group.text() + "'");
            }
            Set<Action> actions = actions(allow.required("actions"));
            rules.add(new Rule(id.text(), group.text(), actions, scope(allow, actions)));
        }
        return rules;
    }

    private static Set<Action> actions(YamlValue list) {
        Set<Action> actions = EnumSet.noneOf(Action.class);
        for (YamlValue item : list.items()) {
            Action action = oneOf(item, Action.values(), "action");
            for (Action other : actions) {
                if (other.resource != action.resource) {
                    throw item.error("%s is about a %s and %s about a %s; give each its own rule"
                            .formatted(action.word(), word(action.resource), other.word(), word(other.resource)));
                }
            }
            actions.add(action);
        }
        if (actions.isEmpty()) {
            throw list.error("a rule needs at least one action");
        }
        return actions;
    }

    private static Scope scope(Fields allow, Set<Action> actions) {
        List<Side> sides = Arrays.stream(Side.values())
                .filter(side -> allow.optional(side.scopeKey()) != null)
                .toList();
        if (sides.isEmpty()) {
            return Scope.ANY;
        }
        if (sides.size() > 1) {
            throw allow.owner().error("a rule takes branch_scope or target_branch_scope, not both");
        }
        Side side = sides.getFirst();
        YamlValue scope = allow.required(side.scopeKey());
        for (Action action : actions) {
            if (action.scopedBy != side) {
                throw scope.error(action.word() + " takes "
                        + (action.scopedBy == null ? "no scope" : action.scopedBy.scopeKey()));
            }
        }
        return oneOf(scope, Scope.values(), "scope");
    }

    private static Set<String> names(YamlValue list) {
        return list.items().stream().map(YamlValue::text).collect(toUnmodifiableSet());
    }

    static <E extends Enum<E>> E oneOf(YamlValue value, E[] choices, String what) {
        for (E choice : choices) {
            if (word(choice).equals(value.text())) {
                return choice;
            }
        }
        String expected = Arrays.stream(choices).map(PolicyParser::word).collect(joining(", "));
        throw value.error("unknown %s '%s'; expected one of %s".formatted(what, value.text(), expected));
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
