package omnigraph.policy;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import omnigraph.policy.YamlValue.Fields;
import org.jspecify.annotations.Nullable;

/** One case of a tests file: a question, and the answer that a policy should give. */
public record PolicyCase(String id, Access access, Decision expected) {

    /** {@code origin} names the text in error messages. */
    public static List<PolicyCase> parse(String yaml, String origin) {
        Fields file = YamlValue.parse(yaml, origin).fields("version", "cases");
        PolicyParser.checkVersion(file);
        YamlValue list = file.required("cases");
        if (list.items().isEmpty()) {
            throw list.error("there must be at least one case");
        }
        Set<String> ids = new HashSet<>();
        return list.items().stream().map(item -> parse(item, ids)).toList();
    }

    private static PolicyCase parse(YamlValue item, Set<String> ids) {
        Fields fields = item.fields("id", "actor", "action", "branch", "target_branch", "expect");
        YamlValue id = fields.required("id");
        if (!ids.add(id.text())) {
            throw id.error("another case has the id '" + id.text() + "'");
        }
        var access = new Access(
                fields.required("actor").text(),
                PolicyParser.oneOf(fields.required("action"), Action.values(), "action"),
                textOf(fields.optional("branch")),
                textOf(fields.optional("target_branch")));
        return new PolicyCase(
                id.text(), access, PolicyParser.oneOf(fields.required("expect"), Decision.values(), "answer"));
    }

    private static @Nullable String textOf(@Nullable YamlValue value) {
        return value == null ? null : value.text();
    }
}
