package omnigraph.graph.reference;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Random documents, changes to them, and searches. Words and vectors are few, so that scores often tie. */
record RandomLibrary(Dice dice, int size) {
    static final String SCHEMA = """
            node Doc { slug: String @key  title: String  body: String? @index  spot: Vector(3)?  year: I32 @index  shelf: I32 }
            node Tag { name: String @key }
            edge Cites: Doc -> Doc
            edge Has: Doc -> Tag
            """;

    private static final int TAGS = 6;
    private static final List<String> COMMON = List.of(
            "the", "Fox", "foxes", "running", "RUNS", "of", "café", "cafe", "hound", "bound", "x9", "über", "sett's");

    /** Replaces or adds about so many documents, and links them to each other. */
    String records(int count) {
        List<String> slugs =
                dice.some(IntStream.range(0, size).mapToObj(i -> "d" + i).toList(), count, count);
        List<Map<String, Object>> records = new ArrayList<>();
        IntStream.range(0, TAGS).forEach(i -> records.add(Map.of("type", "Tag", "data", Map.of("name", "t" + i))));
        for (String slug : slugs) {
            records.add(Map.of("type", "Doc", "data", document(slug)));
            for (int i = dice.between(0, 2); i > 0; i--) {
                records.add(Map.of("edge", "Cites", "id", "c" + dice.bits(), "from", slug, "to", dice.pick(slugs)));
                records.add(Map.of(
                        "edge", "Has", "from", slug, "to", "t" + dice.between(0, dice.between(0, TAGS - 1))));
            }
        }
        return records.stream()
                .map(record -> Json.MAPPER.valueToTree(record).toString())
                .collect(Collectors.joining("\n"));
    }

    /** Touches only documents whose number has this parity, so that changes of the two parities merge. */
    Request change(int parity) {
        List<String> slugs = dice.repeat(1, 1 + size / 20, () -> "d" + (2 * dice.between(0, size / 2) + parity));
        Map<String, Object> arguments = document(slugs.getFirst());
        arguments.put("slugs", slugs);
        String statement = dice.oneOf(
                "insert Doc { slug: $slug, title: $title, body: $body, spot: $spot, year: $year, shelf: $shelf }",
                "update Doc set { body: $body } where slug in $slugs",
                "update Doc set { spot: $spot, year: $year } where slug in $slugs",
                "delete Doc where slug in $slugs");
        return Request.of(
                "query m($slug: String, $slugs: [String], $title: String, $body: String?, $spot: Vector(3)?, $year: I32,"
                        + " $shelf: I32) { " + statement + " }",
                arguments);
    }

    Request search() {
        String link = dice.oneOf(
                "",
                "",
                "",
                "$d cites $o",
                "$o cites $d",
                "$d has $o",
                "$o: Tag { name: \"t%d\" } $d has $o".formatted(dice.between(0, TAGS)),
                "$o: Doc { slug: \"d%d\" } $o <cites>{1,3} $d".formatted(dice.between(0, size)),
                "$d $e:cites $o $o.year < $d.year",
                "$o: Tag $o.name < \"t2\"",
                "$d cites $o search($o.title, $p)");
        String match = "$d: Doc " + link + " " + String.join(" ", dice.repeat(0, 2, this::filter));
        String other = link.isEmpty() ? "" : ", $o.@id";
        String ranking = ranking();
        String limit = ranking.startsWith("bm25") && dice.chance(20)
                ? ""
                : "limit " + dice.oneOf("0", "1", "2", "3", "3", "10", "10", "50", "2000");
        String rest = switch (dice.between(0, 9)) {
            case 0 -> "return { $d.slug%s }".formatted(other);
            case 1 -> "return { count($d) as n, max($d.shelf) as top } order { %s } %s".formatted(ranking, limit);
            case 2 -> "return { $d.year, count($d) as n } order { %s, n desc } %s".formatted(ranking, limit);
            case 3 -> "return distinct { $d.slug } order { %s } %s".formatted(ranking, limit);
            case 4 -> "return { $d.slug%s } order { %s, $d.year desc } %s".formatted(other, ranking, limit);
            default -> "return { $d.slug%s, %s as score } order { score } %s".formatted(other, ranking, limit);
        };
        return Request.of(
                "query q($q: String, $p: String, $v: Vector(3)) { match { %s } %s }".formatted(match, rest),
                Map.of("q", text(1, 5), "p", text(1, 3), "v", vector()));
    }

    private String filter() {
        return dice.oneOf(
                "$d.year = " + dice.between(0, 9),
                "$d.year > " + dice.between(0, 8),
                "$d.shelf < " + dice.oneOf("2", "10", "90"),
                "not { $d has $_ }",
                "count { $d <cites> $_ } > 1",
                "search($d.body, $q)",
                "match_text($d.title, $p)",
                "fuzzy($d.body, $p)",
                "fuzzy($d.body, $p, %d)".formatted(dice.between(0, 3)),
                "(search($d.body, $p) or $d.year = 1)",
                "not (search($d.body, $p))");
    }

    private String ranking() {
        return dice.chance(65) ? arm() : "rrf(%s, %s%s)".formatted(arm(), arm(), dice.oneOf("", "", ", 1", ", 5"));
    }

    private String arm() {
        return dice.oneOf(
                "bm25($d.body, $q)",
                "bm25($d.body, $q)",
                "bm25($d.title, $p)",
                "nearest($d.spot, $v)",
                "nearest($d.spot, $v)");
    }

    private Map<String, Object> document(String slug) {
        Map<String, Object> values = new HashMap<>(
                Map.of("slug", slug, "title", text(0, 3), "year", dice.between(0, 9), "shelf", dice.between(0, 99)));
        values.put("body", dice.chance(10) ? null : text(0, dice.chance(2) ? 300 : 20));
        values.put("spot", dice.chance(10) ? null : vector());
        return values;
    }

    private String text(int least, int most) {
        return String.join(dice.oneOf(" ", ", ", "-"), dice.repeat(least, most, this::word));
    }

    private String word() {
        return dice.chance(50)
                ? dice.pick(COMMON)
                : "w" + Integer.toString(dice.between(0, dice.between(0, 2 * size)) * 31, 26);
    }

    private List<Double> vector() {
        return dice.repeat(3, 3, () -> dice.between(-3, 3) / 2.0);
    }
}
