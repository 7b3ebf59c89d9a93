package omnigraph.graph.reclaim;

import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Coordinator;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;

/** A head that someone may keep for any time. After a cleanup it is made again, in the files that now hold its commit. */
public final class HeldHead {
    /** That of a head which is used at once, and may not be published yet. */
    private static final long NO_EPOCH = Long.MAX_VALUE;

    private final Coordinator coordinator;
    private final Leases leases;
    private volatile Made made;

    private record Made(Head head, long epoch) {}

    /** {@code source} is the state that gave the head, or an earlier one. */
    public HeldHead(Head head, GraphState source, Coordinator coordinator, Leases leases) {
        this(new Made(head, source.epochs().current()), coordinator, leases);
    }

    private HeldHead(Made made, Coordinator coordinator, Leases leases) {
        this.made = made;
        this.coordinator = coordinator;
        this.leases = leases;
    }

    /** Another head, for use within one attempt of a write. */
    public HeldHead briefly(Head other) {
        return new HeldHead(new Made(other, NO_EPOCH), coordinator, leases);
    }

    /** For its commit and schema. Its files may be gone. */
    public Head peek() {
        return made.head;
    }

    /** NOT_RETAINED if a cleanup has removed the commit, and is done waiting. */
    public Head get(Blocking blocking) {
        return update(blocking).head;
    }

    public Lease pin() {
        return leases.take(update(Blocking.ALLOWED).epoch);
    }

    private Made update(Blocking blocking) {
        Made known = made;
        boolean mayProbe = blocking == Blocking.ALLOWED && known.epoch != NO_EPOCH;
        GraphState state = mayProbe ? coordinator.likelyFresh() : coordinator.current();
        if (state.epochs().current() <= known.epoch) {
            return known;
        }
        blocking.check();
        String id = known.head.commit().id();
        Commit commit = state.ledger().commit(id);
        if (commit != null) {
            known = new Made(
                    state.headAt(commit.position()).on(known.head.line()),
                    state.epochs().current());
            made = known;
        } else if (!state.epochs().isOpen(known.epoch)) {
            throw GraphState.commitNotRetained(id);
        }
        return known;
    }
}
