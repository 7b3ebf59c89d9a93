package omnigraph.compiler.query;

import static omnigraph.compiler.error.DiagnosticCode.BAD_PARAMETER_NAME;
import static omnigraph.compiler.error.DiagnosticCode.BAD_PARAMETER_TYPE;
import static omnigraph.compiler.error.DiagnosticCode.TOO_COMPLEX;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.DiagnosticCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Expr.Parameter;
import omnigraph.compiler.ir.Slot;
import omnigraph.compiler.ir.Variable;
import omnigraph.compiler.syntax.Name;
import omnigraph.compiler.syntax.QueryDecl;
import omnigraph.compiler.syntax.QueryDecl.ParameterDecl;
import omnigraph.compiler.syntax.Source;
import omnigraph.compiler.type.ValueType;
import org.jspecify.annotations.Nullable;

/** What every part of one query's check shares: its parameters, and the ids that it has used. */
final class Context {
    /** Variables, traversals and blocks each deepen a plan, which later passes walk by recursion. */
    static final int MAX_PATTERN_PARTS = 256;

    static final String RESERVED_PREFIX = "__";

    private final Catalog catalog;
    private final Source source;
    private final String name;
    private final Map<String, Parameter> parameters = new LinkedHashMap<>();
    private int variables;
    private int slots;
    private int patternParts;

    Context(Catalog catalog, Source source, QueryDecl query) {
        this.catalog = catalog;
        this.source = source;
        this.name = query.name().text();
        query.parameters().forEach(this::declare);
    }

    Catalog catalog() {
        return catalog;
    }

    Source source() {
        return source;
    }

    String queryName() {
        return name;
    }

    List<Parameter> parameters() {
        return List.copyOf(parameters.values());
    }

    @Nullable
    Parameter parameter(String name) {
        return parameters.get(name);
    }

    Variable newVariable(Name name, List<EntityType> types) {
        countPatternPart(name.at());
        return new Variable(variables++, name.text(), types);
    }

    Slot newSlot(ValueType type, boolean nullable) {
        return new Slot(slots++, type, nullable);
    }

    int variableCount() {
        return variables;
    }

    int slotCount() {
        return slots;
    }

    void countPatternPart(int at) {
        if (++patternParts > MAX_PATTERN_PARTS) {
            throw error(
                    TOO_COMPLEX,
                    at,
                    "the query has more than " + MAX_PATTERN_PARTS + " variables, traversals and blocks");
        }
    }

    GraphException error(DiagnosticCode code, int at, String message) {
        return source.error(code, at, message);
    }

    GraphException error(DiagnosticCode code, int at, String message, @Nullable String fix) {
        return source.error(code, at, message, fix);
    }

    private void declare(ParameterDecl declaration) {
        Name name = declaration.name();
        if (name.is(Scope.ANONYMOUS) || name.text().startsWith(RESERVED_PREFIX)) {
            throw error(BAD_PARAMETER_NAME, name.at(), "the name `$" + name + "` is reserved");
        }
        ValueType type = declaration.type().resolve(source, BAD_PARAMETER_TYPE);
        if (type instanceof ValueType.EnumOf) {
            throw error(BAD_PARAMETER_TYPE, declaration.type().at(), "a parameter cannot be an enum", "use String");
        }
        var parameter = new Parameter(
                parameters.size(), name.text(), type, declaration.type().nullable());
        if (parameters.put(name.text(), parameter) != null) {
            throw error(BAD_PARAMETER_NAME, name.at(), "the parameter `$" + name + "` is already declared");
        }
    }
}
