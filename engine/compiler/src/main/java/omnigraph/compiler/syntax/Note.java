package omnigraph.compiler.syntax;

import java.util.Map;
import omnigraph.compiler.syntax.Term.Constant;
import org.jspecify.annotations.Nullable;

/** {@code @name(argument, option=value)}. The name has no {@code @}. An argument that is a bare name is a String. */
public record Note(Name name, @Nullable Constant argument, Map<String, Constant> options) {

    /** The argument, if it is all that the note holds and is text that is not blank. */
    public @Nullable String soleText() {
        return options.isEmpty() && argument != null && argument.value() instanceof String text && !text.isBlank()
                ? text
                : null;
    }
}
