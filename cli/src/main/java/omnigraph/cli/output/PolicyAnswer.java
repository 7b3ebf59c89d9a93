package omnigraph.cli.output;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import omnigraph.async.wire.Wire;
import omnigraph.policy.Access;
import omnigraph.policy.Explanation;
import omnigraph.policy.Policy;
import org.jspecify.annotations.Nullable;

/** A question, and how a policy answers it. */
public record PolicyAnswer(Access access, Explanation explanation) implements Wire {

    public static PolicyAnswer of(Policy policy, Access access) {
        return new PolicyAnswer(access, policy.explain(access));
    }

    public String text() {
        return explanation.decision().word() + ": " + reason();
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeStringField("decision", explanation.decision().word());
        json.writeStringField("actor", access.actor());
        json.writeStringField("action", access.action().word());
        json.writeStringField("branch", access.branch());
        json.writeStringField("target_branch", access.targetBranch());
        Wire.writeTexts(json, "groups", explanation.groups());
        Wire.writeTexts(json, "matched_rules", explanation.permitting());
        json.writeStringField("reason", reason());
    }

    private String reason() {
        if (!explanation.permitting().isEmpty()) {
            return "permitted by " + String.join(", ", explanation.permitting());
        }
        if (explanation.groups().isEmpty()) {
            return "'" + access.actor() + "' is in no group";
        }
        if (explanation.outOfScope().isEmpty()) {
            return "no rule gives %s to a group of '%s' (%s)"
                    .formatted(access.action().word(), access.actor(), String.join(", ", explanation.groups()));
        }
        return explanation.outOfScope().stream()
                        .map(miss -> miss.rule() + " has " + miss.scope())
                        .collect(joining(", "))
                + "; the question has branch %s and target_branch %s"
                        .formatted(named(access.branch()), named(access.targetBranch()));
    }

    private static String named(@Nullable String branch) {
        return branch == null ? "unset" : "'" + branch + "'";
    }
}
