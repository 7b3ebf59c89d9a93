package omnigraph.cli.output;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Diffs and feeds, for people: a line for each commit, change and cursor, as the body arrives. */
public final class ChangeLines {
    private final JsonParser json;
    private final Console console;

    /** Each value is JSON text. The ends are empty for a node. */
    private record Image(String ends, Map<String, String> properties) {
        static final Image ABSENT = new Image("", Map.of());
    }

    private ChangeLines(JsonParser json, Console console) {
        this.json = json;
        this.console = console;
    }

    public static void print(InputStream body, Console console) throws IOException {
        try (JsonParser json = ReadBody.JSON.createParser(console.flushingBeforeReads(body))) {
            var lines = new ChangeLines(json, console);
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.FIELD_NAME) {
                    lines.printField(json.currentName());
                }
            }
        }
    }

    /** Leaves the parser within any other field, since it may hold these. */
    private void printField(String name) throws IOException {
        json.nextToken();
        switch (name) {
            case "cause" -> printCause(texts());
            case "schema" -> {
                json.skipChildren();
                console.append("schema changed");
            }
            case "changes" -> {
                while (json.nextToken() == JsonToken.START_OBJECT) {
                    printChange();
                }
            }
            case "cursor", "resume_cursor" -> console.append("cursor " + json.getText());
            case "next_page_token" -> console.note("more with --page-token " + json.getText());
            case "caught_up" -> {
                if (!json.getBooleanValue()) {
                    console.note("not yet at the head; go on with --cursor");
                }
            }
            default -> {}
        }
    }

    private void printCause(Map<String, String> cause) throws IOException {
        console.append("commit "
                + CommitLines.line(
                        cause.get("graph_commit_id"),
                        cause.get("authored_at"),
                        cause.get("authored_branch"),
                        cause.get("actor_id"),
                        cause.get("merged_parent_commit_id")));
    }

    private void printChange() throws IOException {
        Map<String, @Nullable String> change = new LinkedHashMap<>();
        Image before = Image.ABSENT;
        Image after = Image.ABSENT;
        for (String key = nextKey(); key != null; key = nextKey()) {
            switch (key) {
                case "before" -> before = image();
                case "after" -> after = image();
                case "type" -> change.put(key, texts().get("name"));
                default -> change.put(key, json.getText());
            }
        }
        String what = "%s %s %s".formatted(change.get("op"), change.get("type"), change.get("id"));
        console.append(Printable.line(what + describe(before, after)));
    }

    /** The values of an entity that came or went, and of one that stayed those that differ. */
    private static String describe(Image before, Image after) {
        boolean stayed = !before.equals(Image.ABSENT) && !after.equals(Image.ABSENT);
        Map<String, String> latest = new LinkedHashMap<>(after.properties);
        before.properties.keySet().forEach(name -> latest.putIfAbsent(name, "null"));
        var values = new StringJoiner(", ", "  ", "").setEmptyValue("");
        latest.forEach((name, now) -> {
            String old = before.properties.getOrDefault(name, "null");
            if (!old.equals(now)) {
                values.add(name + ": " + (stayed ? old + " -> " + now : now.equals("null") ? old : now));
            }
        });
        String ends = after.ends.isEmpty() || after.ends.equals(before.ends)
                ? before.ends
                : before.ends + (stayed ? " ->" : "") + after.ends;
        return ends + values;
    }

    private Image image() throws IOException {
        String ends = "";
        Map<String, String> properties = new LinkedHashMap<>();
        for (String key = nextKey(); key != null; key = nextKey()) {
            if (key.equals("endpoints")) {
                Map<String, String> ids = texts();
                ends = " (" + ids.get("from") + " to " + ids.get("to") + ")";
            } else {
                for (String name = nextKey(); name != null; name = nextKey()) {
                    properties.put(name, ReadBody.json(json));
                }
            }
        }
        return new Image(ends, properties);
    }

    /** An object of plain values. */
    private Map<String, String> texts() throws IOException {
        Map<String, String> texts = new LinkedHashMap<>();
        for (String key = nextKey(); key != null; key = nextKey()) {
            texts.put(key, json.getText());
        }
        return texts;
    }

    /** Moves to the value of the object's next field. Null at its end. */
    private @Nullable String nextKey() throws IOException {
        String key = json.nextFieldName();
        if (key != null) {
            json.nextToken();
        }
        return key;
    }
}
