package omnigraph.policy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import omnigraph.compiler.error.GraphException;

/** A policy file that has passed every check. */
public final class Policy {
    private static final int FILE_MAX_BYTES = 1 << 20;

    final Map<String, Set<String>> groups;
    final Set<String> protectedBranches;
    final List<Rule> rules;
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
        return gates.computeIfAbsent(graphId, id -> new PolicyGate(this, new CedarRules(rules, id)));
    }
}
