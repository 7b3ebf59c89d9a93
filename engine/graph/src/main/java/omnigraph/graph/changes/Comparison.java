package omnigraph.graph.changes;

import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.Ledger;
import org.jspecify.annotations.Nullable;

/** The changes that lead from one commit to another: nodes first, then by type id, then by the UTF-8 of their ids. */
final class Comparison {
    /** A page also looks at the entity that ended the one before, and at the one that begins the next. */
    private static final int AROUND_A_PAGE = 2;

    private final Ledger ledger;
    private final Suspects suspects;
    private final Head before;
    private final Head after;
    private final ChangeFilter filter;
    private final List<TypePair> types;

    /** Unless it is the last, the next part starts after {@code end}, or at the very start if that is null. */
    record Part(
            List<EntityChange> changes,
            boolean isLast,
            @Nullable Mark end) {}

    Comparison(GraphState state, Suspects suspects, Commit from, Commit to, ChangeFilter filter) {
        this.ledger = state.ledger();
        this.suspects = suspects;
        this.before = state.headAt(from.position());
        this.after = state.headAt(to.position());
        this.filter = filter;
        this.types = TypePair.of(before.catalog(), after.catalog(), filter);
    }

    void checkTypes() {
        filter.checkTypes(before.catalog(), after.catalog());
    }

    /** Null if both sides have the same schema. */
    @Nullable
    SchemaStep schemaStep() {
        return before.catalog() == after.catalog()
                ? null
                : new SchemaStep(
                        after.catalog(),
                        types.stream().flatMap(pair -> pair.renames().stream()).toList());
    }

    /** Null unless a wanted type, or a property of one, was added, dropped or renamed. */
    @Nullable
    GraphException schemaBoundary(String advice) {
        if (before.catalog() != after.catalog()) {
            for (TypePair pair : types) {
                if (!pair.isAlike()) {
                    String commit = after.commit().id();
                    String type = pair.latest().name();
                    return new GraphException(
                            ErrorCode.DIFF_REFUSED,
                            "commit %s changes the schema of %s; %s".formatted(commit, type, advice),
                            new ErrorDetail.DiffRefusal("schema_boundary", commit, type));
                }
            }
        }
        return null;
    }

    /** As many of the changes after {@code start} as there is room for. */
    Part read(@Nullable Mark start, Room room) {
        List<EntityChange> changes = new ArrayList<>();
        long lastRank = 0;
        for (TypePair pair : types) {
            if (start != null && pair.rank() < start.rank()) {
                continue;
            }
            Suspects.Rows rows = suspects.between(ledger, before, after, pair);
            if (rows.size() == 0) {
                continue;
            }
            Mark passed = start != null && start.rank() == pair.rank() ? start : null;
            var walk = new EntityWalk(
                    pair, rows, filter, passed == null ? "" : passed.idStart(), room.changesLeft() + AROUND_A_PAGE);
            for (boolean more = passed == null ? walk.advance() : advancePast(passed, walk);
                    more;
                    more = walk.advance()) {
                EntityChange change = walk.change();
                if (change == null) {
                    if (!room.pass() && Mark.isShort(walk.id())) {
                        return new Part(changes, false, Mark.at(pair.rank(), walk.id()));
                    }
                } else if (room.take(change)) {
                    changes.add(change);
                    lastRank = pair.rank();
                } else {
                    Mark end = changes.isEmpty()
                            ? start
                            : Mark.at(lastRank, changes.getLast().id());
                    return new Part(changes, false, end);
                }
            }
        }
        return new Part(changes, true, null);
    }

    private static boolean advancePast(Mark mark, EntityWalk walk) {
        while (walk.advance()) {
            String id = walk.id();
            if (mark.isAt(id)) {
                return walk.advance();
            }
            if (!mark.mayFollow(id)) {
                return true;
            }
        }
        return false;
    }
}
