package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.RESERVED_VARIABLE;
import static omnigraph.compiler.error.DiagnosticCode.RETYPED_VARIABLE;
import static omnigraph.compiler.error.DiagnosticCode.UNKNOWN_NAME;
import static omnigraph.compiler.error.Suggestions.didYouMean;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.syntax.Name;
import org.jspecify.annotations.Nullable;

/**
 * The variables of a {@code match} or of one block.
 *
 * <p>A block's pattern shares the outer variables that the text introduces before the block, and any other name in it
 * is local. Its filters may also read outer variables that come later.
 */
final class Scope {
    static final String ANONYMOUS = "_";

    private final Context context;
    private final @Nullable Scope outer;
    private final int at;
    private final List<Variable> variables = new ArrayList<>();
    private final Map<String, Variable> byName = new HashMap<>();
    private final Map<String, Integer> firstMentions = new HashMap<>();
    private final Set<String> bound = new HashSet<>();
    private boolean correlated;

    Scope(Context context) {
        this(context, null, 0);
    }

    private Scope(Context context, @Nullable Scope outer, int at) {
        this.context = context;
        this.outer = outer;
        this.at = at;
    }

    static boolean isEdge(Variable variable) {
        return variable.types().getFirst() instanceof EntityType.EdgeType;
    }

    Scope block(int at) {
        context.countPatternPart(at);
        return new Scope(context, this, at);
    }

    /** Its own variables, without those of outer scopes. */
    List<Variable> variables() {
        return variables;
    }

    /** Whether anything has named a variable of an outer scope. */
    boolean isCorrelated() {
        return correlated;
    }

    /** Notes that the pattern names a variable here. Must be called in the order of the text. */
    void mention(Name name, boolean byBinding) {
        if (name.text().startsWith(Context.RESERVED_PREFIX)) {
            throw context.error(RESERVED_VARIABLE, name.at(), "the name `$" + name + "` is reserved");
        }
        if (context.parameter(name.text()) != null) {
            throw context.error(
                    RETYPED_VARIABLE, name.at(), "`$" + name + "` is a parameter", "give the variable another name");
        }
        firstMentions.putIfAbsent(name.text(), name.at());
        if (byBinding) {
            bound.add(name.text());
        }
    }

    /** Whether a binding, here or outside, states the variable's type. */
    boolean hasBinding(Name name) {
        return bound.contains(name.text()) || (outer != null && outer.hasBinding(name));
    }

    Variable declare(Name name, List<EntityType> types) {
        Variable variable = context.newVariable(name, types);
        variables.add(variable);
        if (!name.is(ANONYMOUS)) {
            byName.put(name.text(), variable);
        }
        return variable;
    }

    /** The variable that a binding or a traversal means by {@code name}, or null if it has yet to be declared. */
    @Nullable
    Variable shared(Name name) {
        return find(name.text(), Integer.MAX_VALUE, false);
    }

    /** The variable that an expression means by {@code name}. */
    Variable resolve(String name, int at) {
        Variable variable = find(name, Integer.MAX_VALUE, true);
        if (variable == null) {
            Stream<String> parameters = context.parameters().stream().map(parameter -> parameter.name());
            String fix = name.equals(ANONYMOUS)
                    ? "each `$_` is a new variable; give it a name"
                    : didYouMean(
                            "$" + name,
                            Stream.concat(names(), parameters)
                                    .map(known -> "$" + known)
                                    .filter(_ -> name.length() > 1));
            throw context.error(
                    UNKNOWN_NAME, at, "`$" + name + "` is neither a parameter nor a variable in scope", fix);
        }
        return variable;
    }

    private @Nullable Variable find(String name, int before, boolean anywhere) {
        Variable own = byName.get(name);
        if (own != null && (anywhere || firstMentions.getOrDefault(name, 0) < before)) {
            return own;
        }
        Variable found = outer == null ? null : outer.find(name, at, anywhere);
        correlated |= found != null;
        return found;
    }

    private Stream<String> names() {
        return Stream.concat(byName.keySet().stream(), outer == null ? Stream.empty() : outer.names());
    }
}
