package omnigraph.graph.branch;

import java.util.List;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.write.Digest;
import omnigraph.graph.write.Proposal;
import omnigraph.graph.write.Repeatable;
import omnigraph.graph.write.Write;
import org.jspecify.annotations.Nullable;

/** Removes a name. Its commits stay until a cleanup, and its result is the id of the last. */
public record DeleteBranch(String name) implements Write<String>, Repeatable<String> {

    @Override
    public Attempt<String> attempt(GraphState state) {
        if (name.equals(Commit.MAIN)) {
            throw GraphException.invalidInput("the branch 'main' cannot be deleted");
        }
        return new Attempt<>(
                Proposal.of(new Event.BranchDeleted(name)),
                state.branch(name, Blocking.ALLOWED).head().id());
    }

    @Override
    public void describe(Digest content) {
        content.add("delete branch").add(name);
    }

    @Override
    public List<?> facts(String head) {
        return List.of(head);
    }

    @Override
    public String recall(List<?> facts, @Nullable Commit commit) {
        return (String) facts.getFirst();
    }
}
