package omnigraph.graph.branch;

import omnigraph.compiler.error.GraphException;

/** Which texts can name a branch. */
public final class BranchNames {
    private static final int MAX_CHARS = 255;

    private BranchNames() {}

    public static String check(String name) {
        if (name.isEmpty() || !name.strip().equals(name) || name.chars().anyMatch(Character::isISOControl)) {
            throw GraphException.invalidInput(
                    "a branch name cannot be empty, start or end with a space, or hold a control character");
        }
        // Clients resolve these within a URL's path, even when they are escaped.
        if (name.equals(".") || name.equals("..")) {
            throw GraphException.invalidInput("a branch cannot be named '.' or '..'");
        }
        if (name.length() > MAX_CHARS) {
            throw GraphException.invalidInput("a branch name has at most " + MAX_CHARS + " characters");
        }
        // The log could not store it.
        if (name.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw GraphException.invalidInput("a branch name must be valid Unicode");
        }
        return name;
    }
}
