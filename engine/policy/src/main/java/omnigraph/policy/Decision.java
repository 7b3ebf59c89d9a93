package omnigraph.policy;

/** A gate's answer. */
public enum Decision {
    ALLOW,
    DENY
}
