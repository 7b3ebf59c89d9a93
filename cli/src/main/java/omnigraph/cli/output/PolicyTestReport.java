package omnigraph.cli.output;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import omnigraph.async.wire.Wire;
import omnigraph.policy.Policy;
import omnigraph.policy.PolicyCase;

/** How a policy did on the cases of a tests file. */
public record PolicyTestReport(int passed, List<Failure> failures) implements Wire {

    public record Failure(PolicyCase test, PolicyAnswer answer) implements Wire {
        @Override
        public void writeFields(JsonGenerator json) throws IOException {
            json.writeStringField("id", test.id());
            json.writeStringField("expect", test.expected().word());
            answer.writeFields(json);
        }

        String line() {
            return Printable.line("%s: expected %s, got %s"
                            .formatted(test.id(), test.expected().word(), answer.text())) + "\n";
        }
    }

    public static PolicyTestReport of(Policy policy, List<PolicyCase> cases) {
        List<Failure> failures = new ArrayList<>();
        for (PolicyCase test : cases) {
            PolicyAnswer answer = PolicyAnswer.of(policy, test.access());
            if (answer.explanation().decision() != test.expected()) {
                failures.add(new Failure(test, answer));
            }
        }
        return new PolicyTestReport(cases.size() - failures.size(), failures);
    }

    public String text() {
        return failures.stream().map(Failure::line).collect(joining()) + passed + " passed, " + failures.size()
                + " failed";
    }

    @Override
    public void writeFields(JsonGenerator json) throws IOException {
        json.writeBooleanField("ok", failures.isEmpty());
        json.writeNumberField("passed", passed);
        json.writeArrayFieldStart("failures");
        for (Failure failure : failures) {
            Wire.write(json, failure);
        }
        json.writeEndArray();
    }
}
