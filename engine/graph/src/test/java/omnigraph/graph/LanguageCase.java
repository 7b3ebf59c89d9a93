package omnigraph.graph;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One case of a {@code .cases} file. The README beside those files describes them. */
record LanguageCase(Map<String, String> sections) {
    private static final Pattern HEADING =
            Pattern.compile("(schema|rows|case|params|mutate|affected|refused|query|expect|error):(.*)");

    /** Each case has the sections that come before the first, and its own. */
    static List<LanguageCase> read(Path file) throws IOException {
        Map<String, String> shared = new HashMap<>();
        List<LanguageCase> cases = new ArrayList<>();
        Map<String, String> current = shared;
        String section = "comment";
        for (String line : Files.readAllLines(file)) {
            Matcher heading = HEADING.matcher(line);
            if (heading.matches()) {
                section = heading.group(1);
                if (section.equals("case")) {
                    current = new HashMap<>(shared);
                    cases.add(new LanguageCase(current));
                }
                if (current.put(section, heading.group(2)) != null) {
                    throw new IllegalArgumentException(file + " repeats a section: " + line);
                }
            } else if (!line.startsWith("#")) {
                current.merge(section, line, (before, more) -> before + "\n" + more);
            }
        }
        return cases;
    }

    boolean has(String section) {
        return sections.containsKey(section);
    }

    String get(String section) {
        return sections.getOrDefault(section, "").strip();
    }

    /** A bare body becomes a query without parameters. */
    String source(String section) {
        String text = get(section);
        return text.startsWith("query ") ? text : "query q() { " + text + " }";
    }
}
