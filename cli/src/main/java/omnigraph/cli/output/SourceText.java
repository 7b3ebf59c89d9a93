package omnigraph.cli.output;

import static java.util.stream.Collectors.joining;

import omnigraph.compiler.error.Diagnostic;

/** A schema or query, with the name to call it by when pointing into it. */
public record SourceText(String name, String text) {

    /** The diagnostic, its line with a caret under the place, and the fix if there is one. */
    public String explain(String severity, Diagnostic diagnostic) {
        return (severity + ": " + name + ": " + diagnostic.render(text))
                .lines()
                .map(Printable::line)
                .collect(joining("\n"));
    }

    /** The same for a diagnostic of the HTTP API. */
    public String explain(String severity, Body diagnostic) {
        Body at = diagnostic.object("position");
        var position =
                new Diagnostic.Position((int) at.number("line"), (int) at.number("column"), (int) at.number("byte"));
        return explain(
                severity,
                new Diagnostic(
                        diagnostic.text("code"), diagnostic.text("expected"), position, diagnostic.textOrNull("fix")));
    }
}
