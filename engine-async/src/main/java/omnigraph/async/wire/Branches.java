package omnigraph.async.wire;

import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** How requests name branches. */
public final class Branches {
    public static final String MAIN = "main";

    private Branches() {}

    /** The branch that a request means: {@code main} if it names none. */
    public static String orMain(@Nullable String name) {
        if (name == null) {
            return MAIN;
        }
        if (name.isEmpty() || !name.strip().equals(name) || name.chars().anyMatch(Character::isISOControl)) {
            throw GraphException.invalidInput(
                    "a branch name cannot be empty, start or end with a space, or hold a control character");
        }
        return name;
    }
}
