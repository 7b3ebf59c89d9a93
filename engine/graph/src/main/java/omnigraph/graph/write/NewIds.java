package omnigraph.graph.write;

import com.github.f4b6a3.ulid.UlidCreator;

/** Ids for entities that have neither a key nor an id of their own. */
public final class NewIds {
    private NewIds() {}

    public static String next() {
        return UlidCreator.getMonotonicUlid().toString();
    }
}
