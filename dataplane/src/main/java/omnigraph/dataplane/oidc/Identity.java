package omnigraph.dataplane.oidc;

import org.jspecify.annotations.Nullable;

/** Whom a credential stands for, and what that still depends on. */
public final class Identity {
    private final String actor;
    private final @Nullable String clientId;
    private final long expiresAtMillis;
    private final @Nullable SigningKey key;

    Identity(String actor, @Nullable String clientId, long expiresAtMillis, @Nullable SigningKey key) {
        this.actor = actor;
        this.clientId = clientId;
        this.expiresAtMillis = expiresAtMillis;
        this.key = key;
    }

    /** For a static token. */
    public static Identity permanent(String actor) {
        return new Identity(actor, null, Long.MAX_VALUE, null);
    }

    public String actor() {
        return actor;
    }

    /** The application to which the token was issued, if the token says. */
    public @Nullable String clientId() {
        return clientId;
    }

    /** False once the token has expired or its key is withdrawn. */
    public boolean holds() {
        return key == null || (!key.isWithdrawn() && System.currentTimeMillis() < expiresAtMillis);
    }
}
