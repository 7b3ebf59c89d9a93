package omnigraph.compiler.ir;

import java.util.List;
import java.util.Map;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import org.jspecify.annotations.Nullable;

/** Turns the parameters of a request into stored values. */
public final class Parameters {
    private Parameters() {}

    /**
     * The value of each parameter, at its index.
     *
     * @param given by name, without the {@code $}; names that the query does not declare are ignored
     */
    public static @Nullable Object[] bind(List<Expr.Parameter> declared, Map<String, ?> given) {
        @Nullable Object[] values = new Object[declared.size()];
        for (Expr.Parameter parameter : declared) {
            Object raw = given.get(parameter.name());
            if (raw != null) {
                try {
                    values[parameter.index()] = Values.fromJson(raw, parameter.type());
                } catch (GraphException e) {
                    throw e.at("parameter '" + parameter.name() + "'");
                }
            } else if (!parameter.nullable()) {
                throw GraphException.invalidInput(
                        "parameter '%s' (%s) is required".formatted(parameter.name(), parameter.type()));
            }
        }
        return values;
    }
}
