package omnigraph.policy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import omnigraph.compiler.error.GraphException;

/** A policy file that has passed every check. */
public final class Policy {
    private static final int FILE_MAX_BYTES = 1 << 20;

    final Map<String, Set<String>> groups;
    final Set<String> protectedBranches;
    final List<Rule> rules;
    private final Map<String, CedarRules> compiled = new ConcurrentHashMap<>();
    private final Map<String, Gate> gates = new ConcurrentHashMap<>();

    Policy(Map<String, Set<String>> groups, Set<String> protectedBranches, List<Rule> rules) {
        this.groups = Map.copyOf(groups);
        this.protectedBranches = Set.copyOf(protectedBranches);
        this.rules = List.copyOf(rules);
    }

    public static Policy read(Path file) {
        try {
            long size = Files.size(file);
            if (size > FILE_MAX_BYTES) {
                throw GraphException.limitExceeded("policy_file_max_bytes", FILE_MAX_BYTES, size)
                        .at(file.toString());
            }
            return parse(Files.readString(file), file.toString());
        } catch (NoSuchFileException e) {
            throw GraphException.invalidInput("the policy file " + file + " does not exist");
        } catch (IOException e) {
            throw GraphException.invalidInput("cannot read the policy file " + file + " as UTF-8 text: " + e);
        }
    }

    /** {@code origin} names the text in error messages. */
    public static Policy parse(String yaml, String origin) {
        return PolicyParser.parse(YamlValue.parse(yaml, origin));
    }

    /** Compiles the rules for one graph, once, so that a server and its engine share decisions. The first call in a process loads Cedar. */
    public Gate gate(String graphId) {
        return gates.computeIfAbsent(graphId, id -> new PolicyGate(this, cedar(id)));
    }

    public int ruleCount() {
        return rules.size();
    }

    public long actorCount() {
        return groups.values().stream().flatMap(Set::stream).distinct().count();
    }

    /** Asks Cedar what a gate would ask it. The answer is the same for any graph. */
    public Explanation explain(Access access) {
        String actor = Objects.requireNonNull(access.actor());
        Set<String> own = groups.keySet().stream()
                .filter(group -> groups.getOrDefault(group, Set.of()).contains(actor))
                .collect(Collectors.toCollection(TreeSet::new));
        Set<String> permits = cedar("any")
                .ask(
                        actor,
                        own,
                        access.action(),
                        Standing.of(access.branch(), protectedBranches),
                        Standing.of(access.targetBranch(), protectedBranches))
                .getReason();
        List<String> permitting = new ArrayList<>();
        List<Explanation.Miss> outOfScope = new ArrayList<>();
        Action.Side side = access.action().scopedBy;
        for (Rule rule : rules) {
            if (permits.contains(CedarRules.permitId(rule, access.action()))) {
                permitting.add(rule.id());
            } else if (side != null
                    && own.contains(rule.group())
                    && rule.actions().contains(access.action())) {
                outOfScope.add(
                        new Explanation.Miss(rule.id(), side.scopeKey() + ": " + PolicyParser.word(rule.scope())));
            }
        }
        return new Explanation(List.copyOf(own), permitting, outOfScope);
    }

    private CedarRules cedar(String graphId) {
        return compiled.computeIfAbsent(graphId, id -> new CedarRules(rules, id));
    }
}
