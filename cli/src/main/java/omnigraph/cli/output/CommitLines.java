package omnigraph.cli.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import omnigraph.async.wire.Branches;
import org.jspecify.annotations.Nullable;

/** Commits, for people. */
public final class CommitLines {
    private CommitLines() {}

    /** One line for each commit in the body of a listing, as it arrives. */
    public static void print(InputStream body, Console console) throws IOException {
        try (JsonParser json = new JsonFactory().createParser(body)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.START_OBJECT
                        && json.getParsingContext().getParent().inArray()) {
                    console.print(line(json));
                } else if (token == JsonToken.VALUE_STRING && json.currentName().equals("next_page_token")) {
                    console.note("more with --page-token " + json.getText());
                }
            }
        }
    }

    public static String describe(Body commit) {
        StringJoiner lines = new StringJoiner("\n");
        add(lines, "commit", commit.text("graph_commit_id"));
        add(lines, "kind", commit.text("kind"));
        add(lines, "branch", branchOf(commit));
        add(lines, "parent", commit.textOrNull("parent_commit_id"));
        add(lines, "merged", commit.textOrNull("merged_parent_commit_id"));
        add(lines, "actor", commit.textOrNull("actor_id"));
        add(lines, "time", time(commit.number("created_at")));
        return lines.toString();
    }

    public static String branchOf(Body commit) {
        return Objects.requireNonNullElse(commit.textOrNull("graph_branch"), Branches.MAIN);
    }

    private static String line(JsonParser json) throws IOException {
        Map<String, @Nullable String> commit = new HashMap<>();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            json.nextToken();
            commit.put(key, json.getValueAsString());
        }
        return line(
                commit.get("graph_commit_id"),
                commit.get("created_at"),
                commit.get("graph_branch"),
                commit.get("actor_id"),
                commit.get("merged_parent_commit_id"));
    }

    /** From the texts of a body. */
    static String line(
            @Nullable String id,
            @Nullable String micros,
            @Nullable String branch,
            @Nullable String actor,
            @Nullable String merged) {
        return Printable.line(id
                + "  " + time(Long.parseLong(micros))
                + "  " + Objects.requireNonNullElse(branch, Branches.MAIN)
                + (actor == null ? "" : "  by " + actor)
                + (merged == null ? "" : "  merging " + merged));
    }

    private static void add(StringJoiner lines, String label, @Nullable String value) {
        if (value != null) {
            lines.add("%-7s %s".formatted(label, Printable.line(value)));
        }
    }

    private static String time(long micros) {
        return Instant.EPOCH
                .plus(micros, ChronoUnit.MICROS)
                .truncatedTo(ChronoUnit.SECONDS)
                .toString();
    }
}
