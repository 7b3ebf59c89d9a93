package omnigraph.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.error.Diagnostic.Position;
import omnigraph.compiler.schema.SchemaCompiler;

/** One section of a {@code .cases} file. The README beside those files gives the format. */
record DiagnosticCase(
        String folder, String code, String description, String accepted, String marked, List<String> phrases) {
    private static final Path ROOT = Path.of("src/test/resources/diagnostics");
    private static final String MARK = "»";

    static Catalog library() throws IOException {
        return SchemaCompiler.compile(Files.readString(ROOT.resolve("library.pg")))
                .catalog();
    }

    static List<DiagnosticCase> all() throws IOException {
        List<DiagnosticCase> cases = new ArrayList<>();
        try (var files = Files.walk(ROOT)) {
            for (Path file : files.filter(path -> path.toString().endsWith(".cases"))
                    .sorted()
                    .toList()) {
                List<String> sections = List.of(Files.readString(file).split("(?m)^=== ", -1));
                sections.stream()
                        .skip(1)
                        .forEach(section ->
                                cases.add(parse(file.getParent().getFileName().toString(), section)));
            }
        }
        return cases;
    }

    private static DiagnosticCase parse(String folder, String section) {
        List<String> lines = section.lines().toList();
        String[] header = lines.getFirst().split(" ", 2);
        String[] texts = lines.stream()
                .skip(1)
                .filter(line -> !line.startsWith("? "))
                .collect(Collectors.joining("\n"))
                .split("\n---\n", 2);
        List<String> phrases = lines.stream()
                .filter(line -> line.startsWith("? "))
                .map(line -> line.substring(2))
                .toList();
        return new DiagnosticCase(folder, header[0], header[1], texts[0], texts[texts.length - 1], phrases);
    }

    String text() {
        return marked.replace(MARK, "");
    }

    Position position() {
        String before = marked.substring(0, marked.indexOf(MARK));
        return new Position(
                1 + (int) before.chars().filter(c -> c == '\n').count(),
                1 + before.codePointCount(before.lastIndexOf('\n') + 1, before.length()),
                before.getBytes(UTF_8).length);
    }

    @Override
    public String toString() {
        return folder + ": " + code + " " + description;
    }
}
