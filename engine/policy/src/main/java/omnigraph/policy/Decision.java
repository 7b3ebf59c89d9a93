package omnigraph.policy;

import java.util.Locale;

/** A gate's answer. */
public enum Decision {
    ALLOW,
    DENY;

    /** As a tests file spells it. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
