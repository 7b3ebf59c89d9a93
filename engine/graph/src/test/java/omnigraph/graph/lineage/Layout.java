package omnigraph.graph.lineage;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** The model's schema: a fixed part, and columns of Person that come and go. */
record Layout(List<Extra> extras) {
    static final Layout FIRST = new Layout(List.of());
    static final int MOST_KNOWN = 3;

    /** Its {@code identity} is its first name, which the model goes on using after a rename. */
    record Extra(String identity, String name, String formerName) {}

    String source() {
        return """
                node Person { name: String @key  age: I32?  city: String?  email: String? @unique  photo: Blob?
                %s}
                edge Knows: Person -> Person @card(0..%d) { since: I32?  @key(@src, @dst) }
                """.formatted(extras.stream().map(Layout::declaration).collect(joining()), MOST_KNOWN);
    }

    Layout adding(String name) {
        return new Layout(Stream.concat(others(null), Stream.of(new Extra(name, name, null)))
                .toList());
    }

    Layout dropping(Extra extra) {
        return new Layout(others(extra).toList());
    }

    Layout renaming(Extra extra, String name) {
        return new Layout(Stream.concat(others(extra), Stream.of(new Extra(extra.identity, name, extra.name)))
                .toList());
    }

    boolean has(String identity) {
        return !isExtra(identity) || extras.stream().anyMatch(extra -> extra.identity.equals(identity));
    }

    String nameOf(String identity) {
        return extras.stream()
                .filter(extra -> extra.identity.equals(identity))
                .map(Extra::name)
                .findAny()
                .orElse(identity);
    }

    private static boolean isExtra(String identity) {
        return identity.startsWith("x");
    }

    private Stream<Extra> others(Extra excluded) {
        return extras.stream()
                .filter(extra -> !extra.equals(excluded))
                .map(extra -> new Extra(extra.identity, extra.name, null));
    }

    private static String declaration(Extra extra) {
        return extra.name + ": I32?" + (extra.formerName == null ? "" : " @rename_from(\"" + extra.formerName + "\")")
                + "\n";
    }
}
