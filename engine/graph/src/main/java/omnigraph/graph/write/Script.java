package omnigraph.graph.write;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.state.Head;

/** Mutations that make one commit. As a write it is serial: it runs afresh on whatever head it is given. */
public record Script(WriteOptions options, Catalog catalog, List<BoundMutation> mutations, WriteLimits limits)
        implements Write<TransactionResult> {

    /** A script that has run on one head and kept every rule. */
    record Outcome(Sealed sealed, List<TransactionResult.Affected> affected) {
        Attempt<TransactionResult> after(Head head, WriteOptions options) {
            return sealed.commit(head, options, commit -> new TransactionResult(affected, commit));
        }
    }

    /** Says which of several mutations failed, counting from 1. */
    public static GraphException locate(GraphException failure, int index, int count) {
        return count == 1 ? failure : failure.at("mutation " + (index + 1));
    }

    @Override
    public Attempt<TransactionResult> attempt(GraphState state) {
        OffBranch offBranch = mutations.getFirst().offBranch;
        return offBranch == null
                ? follow(state.head(options.branch()))
                : offBranch.attempt(state, options.branch(), this::follow);
    }

    public boolean movesBranch() {
        return mutations.getFirst().offBranch == null;
    }

    /** What the script would do, with nothing to publish. */
    public TransactionResult rehearse(Head head) {
        Draft draft = new Draft(head, limits);
        return new TransactionResult(run(draft, (statement, _) -> statement), null);
    }

    private Attempt<TransactionResult> follow(Head head) {
        if (head.catalog() != catalog) {
            throw GraphException.invalidInput("commit %s has another schema than the branch has now"
                    .formatted(head.commit().id()));
        }
        return runOn(head, (statement, _) -> statement).after(head, options);
    }

    /** {@code instead} gives what to run for each statement, in the draft that those before it have left. */
    Outcome runOn(Head head, BiFunction<Statement, Draft, Statement> instead) {
        Draft draft = new Draft(head, limits);
        List<TransactionResult.Affected> affected = run(draft, instead);
        return new Outcome(draft.seal(), affected);
    }

    private List<TransactionResult.Affected> run(Draft draft, BiFunction<Statement, Draft, Statement> instead) {
        List<TransactionResult.Affected> all = new ArrayList<>(mutations.size());
        for (BoundMutation mutation : mutations) {
            Statement.Affected affected = new Statement.Affected();
            try {
                mutation.statements.forEach(
                        statement -> instead.apply(statement, draft).run(draft, affected));
            } catch (GraphException failure) {
                throw locate(failure, all.size(), mutations.size());
            }
            all.add(new TransactionResult.Affected(mutation.name, affected.nodes, affected.edges));
        }
        Validator.check(draft);
        return all;
    }
}
