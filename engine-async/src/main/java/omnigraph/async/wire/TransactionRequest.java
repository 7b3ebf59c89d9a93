package omnigraph.async.wire;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Setting;

/** Asks to run several mutations as one commit, or, in a dry run, only to say what they would do. */
public record TransactionRequest(List<Statement> mutations, String branch, boolean dryRun) {
    private static final List<String> KEYS = List.of("mutations", "query", "branch", "settings", "dry_run");
    private static final List<String> MUTATION_KEYS = List.of("query", "name", "params");

    public static TransactionRequest parse(byte[] json) {
        Fields body = Fields.parse(json, KEYS);
        String shared = body.text("query");
        Map<Setting, Object> settings = Settings.of(body.object("settings"));
        List<Statement> mutations = new ArrayList<>();
        for (Object item : body.list("mutations")) {
            try {
                Fields mutation = Fields.of(item, "a mutation", MUTATION_KEYS);
                String source =
                        mutation.text("query") == null && shared != null ? shared : mutation.requiredText("query");
                mutations.add(new Statement(source, mutation.text("name"), mutation.object("params"), settings));
            } catch (GraphException failure) {
                throw failure.at("mutation " + (mutations.size() + 1));
            }
        }
        return new TransactionRequest(mutations, Branches.orMain(body.text("branch")), body.flag("dry_run"));
    }

    /** An estimate of the memory that this holds while it waits. A text that mutations share counts once. */
    public long bytes() {
        return mutations.stream()
                        .map(Statement::source)
                        .distinct()
                        .mapToLong(String::length)
                        .sum()
                + mutations.stream()
                        .mapToLong(
                                mutation -> mutation.bytes() - mutation.source().length())
                        .sum();
    }
}
