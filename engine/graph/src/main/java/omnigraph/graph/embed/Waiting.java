package omnigraph.graph.embed;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/** The places of the requests that wait for a provider. An actor gets only some, so that its flood leaves room for the rest. */
final class Waiting {
    private static final int ACTOR_SHARE_PERCENT = 75;

    private final int places;
    private final long share;
    private final Multiset<@Nullable String> holders = HashMultiset.create();

    Waiting(int places) {
        this.places = places;
        this.share = Math.max(1, (long) places * ACTOR_SHARE_PERCENT / 100);
    }

    /** Takes a place or throws. Callers that have no actor cannot be told apart, so they may take all. */
    synchronized void enter(@Nullable String actor) {
        if (actor != null && holders.count(actor) >= share) {
            throw overloaded("this actor holds its whole share of");
        }
        if (holders.size() >= places) {
            throw overloaded("the embedding provider has reached");
        }
        holders.add(actor);
    }

    synchronized void leave(@Nullable String actor) {
        holders.remove(actor);
    }

    private GraphException overloaded(String who) {
        return new GraphException(
                ErrorCode.OVERLOADED, "%s embed_waiting_max (%d); retry shortly".formatted(who, places));
    }
}
