package omnigraph.async.wire;

import java.util.List;
import java.util.Map;
import omnigraph.cluster.StoredQuery;
import omnigraph.compiler.error.GraphException;

/** Asks to run a stored query. */
public record Invocation(Statement statement, Target target) {
    private static final String EXPECT_MUTATION = "expect_mutation";
    private static final List<String> KEYS = List.of("params", "branch", "snapshot", EXPECT_MUTATION);

    /** The body may be empty. */
    public static Invocation parse(StoredQuery query, byte[] json) {
        Fields body = Fields.parseOptional(json, KEYS);
        if (body.values().get(EXPECT_MUTATION) != null && body.flag(EXPECT_MUTATION) != query.mutation()) {
            throw GraphException.invalidInput("'%s' is a %s, against expect_mutation"
                    .formatted(query.name(), query.mutation() ? "mutation" : "read"));
        }
        return new Invocation(
                new Statement(query.source(), query.name(), body.object("params"), Map.of()),
                Target.of(body.text("branch"), body.text("snapshot")));
    }

    public ReadRequest asRead() {
        return new ReadRequest(statement, target);
    }

    public ChangeRequest asChange() {
        if (target instanceof Target.Head(String branch)) {
            return new ChangeRequest(statement, branch);
        }
        throw GraphException.invalidInput("a mutation runs on a branch, not on a snapshot");
    }
}
