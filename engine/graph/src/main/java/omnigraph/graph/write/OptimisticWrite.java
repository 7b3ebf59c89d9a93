package omnigraph.graph.write;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;

/**
 * A script that ran outside the queue, on the head where it began. If that head has moved, the write is rebased: unless
 * a later commit touched its {@link Footprint}, the same entities get the same values on the new head, and the schema's
 * rules are checked again. What its {@code where} clauses would match there is not asked, hence write skew.
 */
public final class OptimisticWrite implements Write<TransactionResult> {
    private final Script script;
    private final Head base;
    private final int maxRebases;
    private final Footprint footprint;
    private final List<Statement> pinned = new ArrayList<>();
    private final Script.Outcome atBase;
    private int rebases;
    private long lastGeneration;

    public OptimisticWrite(Script script, Head base, int maxRebases) {
        this.script = script;
        this.base = base;
        this.maxRebases = maxRebases;
        this.footprint = new Footprint(base);
        this.atBase = script.runOn(base, (statement, draft) -> {
            pinned.add(statement.pin(draft, footprint));
            return pinned.getLast();
        });
    }

    @Override
    public Attempt<TransactionResult> attempt(GraphState state) {
        Head head = state.head(script.options().branch());
        if (atBase.sealed().changes().isEmpty()) {
            return atBase.after(head, script.options());
        }
        if (!head.commit().equals(base.commit()) || !head.line().equals(base.line())) {
            footprint.checkDeletesNothing(head.commit());
            spendRebase(head);
            if (!footprint.isUntouchedAt(head)) {
                state.eachSince(base).forEach(footprint::checkAgainst);
            }
        }
        return (atBase.sealed().holdsFor(head) ? atBase : replayOn(head)).after(head, script.options());
    }

    /** An attempt that is repeated for another reason than this branch's commits is free. */
    private void spendRebase(Head head) {
        if (head.commit().generation() != lastGeneration && ++rebases > maxRebases) {
            throw new GraphException(
                    ErrorCode.REBASE_EXHAUSTED,
                    "other writes got in first, and max_rebase_attempts is %d; nothing was written"
                            .formatted(maxRebases));
        }
        lastGeneration = head.commit().generation();
    }

    private Script.Outcome replayOn(Head head) {
        Iterator<Statement> statements = pinned.iterator();
        return script.runOn(head, (_, _) -> statements.next());
    }
}
