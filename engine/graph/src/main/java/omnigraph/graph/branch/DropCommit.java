package omnigraph.graph.branch;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.state.Commit;
import omnigraph.graph.state.Event;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.write.Digest;
import omnigraph.graph.write.Proposal;
import omnigraph.graph.write.Repeatable;
import omnigraph.graph.write.Write;
import org.jspecify.annotations.Nullable;

/** Removes a commit that is off its branch, and those that follow it. Its result is how many that makes. */
public record DropCommit(String id) implements Write<Long>, Repeatable<Long> {

    @Override
    public Attempt<Long> attempt(GraphState state) {
        Commit commit = state.commit(id);
        if (commit.kind() == Commit.Kind.PUBLISHED) {
            throw new GraphException(
                    ErrorCode.ALREADY_EXISTS, "commit %s is published; revert it instead".formatted(id));
        }
        String home = state.ledger().line(commit.line()).home();
        List<Commit> dropped = new ArrayList<>(List.of(commit));
        if (commit.kind() == Commit.Kind.UNATTACHED) {
            Map<String, List<Commit>> children = Streams.stream(state.ledger().aside(home))
                    .collect(groupingBy(aside -> Objects.requireNonNull(aside.parent())));
            for (int i = 0; i < dropped.size(); i++) {
                dropped.addAll(children.getOrDefault(dropped.get(i).id(), List.of()));
            }
        }
        List<Event> events = dropped.stream()
                .<Event>map(each -> new Event.Dropped(each, home))
                .toList();
        return new Attempt<>(new Proposal(events, Map.of(), 0), (long) events.size());
    }

    @Override
    public void describe(Digest content) {
        content.add("drop").add(id);
    }

    @Override
    public List<?> facts(Long dropped) {
        return List.of(dropped);
    }

    @Override
    public Long recall(List<?> facts, @Nullable Commit commit) {
        return (Long) facts.getFirst();
    }
}
