package omnigraph.async.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import omnigraph.policy.Action;
import org.jspecify.annotations.Nullable;

/** What a caller may do on a graph: with no branch named, and on the branches that it asked about. */
public record Grants(Question question, List<Action> graphWide, List<Action> actions) implements Wire {

    public record Question(
            @Nullable String actor,
            @Nullable String clientId,
            String graphId,
            String branch,
            @Nullable String targetBranch) {}

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("actor_id", question.actor());
        Wire.writeOptional(json, "client_id", question.clientId());
        json.writeStringField("graph_id", question.graphId());
        json.writeStringField("branch", question.branch());
        json.writeStringField("target_branch", question.targetBranch());
        Wire.writeTexts(json, "graph_wide", graphWide.stream().map(Action::word).toList());
        Wire.writeTexts(json, "actions", actions.stream().map(Action::word).toList());
    }
}
