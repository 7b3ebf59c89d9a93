package omnigraph.graph.merge;

import org.jspecify.annotations.Nullable;

/**
 * How a merge or a revert settles differences, and what becomes of its result.
 *
 * @param prefer the side that wins where both changed one thing. It never excuses a broken rule
 */
public record MergeOptions(
        Granularity granularity, @Nullable Side prefer, Effect effect) {
    public static final MergeOptions DEFAULT = new MergeOptions(Granularity.ENTITY, null, Effect.PUBLISH);

    public enum Granularity {
        /** Any two different edits of an entity conflict. */
        ENTITY,
        /** Edits to different properties of an entity are joined. */
        PROPERTY
    }

    public enum Side {
        SOURCE,
        TARGET
    }

    public enum Effect {
        PUBLISH,
        /** Publishes, and then deletes the source branch unless it has moved. */
        DELETE_SOURCE,
        /** Records an unpublished commit. */
        AS_COMMIT,
        DRY_RUN
    }

    public MergeOptions withGranularity(Granularity unit) {
        return new MergeOptions(unit, prefer, effect);
    }

    public MergeOptions withPrefer(@Nullable Side side) {
        return new MergeOptions(granularity, side, effect);
    }

    public MergeOptions withEffect(Effect wanted) {
        return new MergeOptions(granularity, prefer, wanted);
    }
}
