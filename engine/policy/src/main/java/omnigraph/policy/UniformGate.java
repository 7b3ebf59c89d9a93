package omnigraph.policy;

import org.jspecify.annotations.Nullable;

/** Gives everyone the same answer. */
record UniformGate(Decision decision) implements Gate {
    @Override
    public boolean hasGrant(@Nullable String actor) {
        return decision == Decision.ALLOW;
    }

    @Override
    public Decision decide(Access access) {
        return decision;
    }

    @Override
    public Decision cached(Access access) {
        return decision;
    }
}
