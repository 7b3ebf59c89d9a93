package omnigraph.graph.reference;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import omnigraph.graph.reference.Type.Scalar;

/** Writes {@code .pg} text. Few node types and several edge types make cycles and alternatives likely. */
final class RandomSchema {
    private static final List<Scalar> SCALARS = List.of(
            Scalar.String,
            Scalar.String,
            Scalar.Bool,
            Scalar.I32,
            Scalar.I64,
            Scalar.U32,
            Scalar.U64,
            Scalar.F32,
            Scalar.F64,
            Scalar.Date,
            Scalar.DateTime);

    private final Dice dice;
    private final int indexPercent;

    /** A name has one type in every table, so that an edge variable over alternatives has properties to read. */
    private final Map<String, Type> vocabulary = new LinkedHashMap<>();

    private RandomSchema(Dice dice) {
        this.dice = dice;
        indexPercent = dice.pick(List.of(0, 50, 100));
        for (String name : List.of("w", "k", "size", "camelCase", "id", "p", "z9", "a_b", "m")) {
            vocabulary.put(name, type());
        }
    }

    static String generate(Dice dice) {
        RandomSchema generator = new RandomSchema(dice);
        List<String> nodes = dice.some(List.of("Ant", "Bee", "Cod"), 1, 3);
        StringBuilder text = new StringBuilder();
        for (String node : nodes) {
            text.append("node %s { %s }\n".formatted(node, generator.body(false)));
        }
        for (String edge : dice.some(List.of("Eats", "Fears", "GoesTo", "Helps", "Joins"), 2, 5)) {
            text.append("edge %s: %s -> %s { %s }\n"
                    .formatted(edge, dice.pick(nodes), dice.pick(nodes), generator.body(true)));
        }
        return text.toString();
    }

    private Type type() {
        int kind = dice.between(1, 30);
        if (kind == 1) {
            return Type.of(Scalar.Blob);
        }
        if (kind == 2) {
            return new Type(Scalar.F32, true, false, List.of(), dice.between(1, 3));
        }
        if (kind <= 5) {
            return new Type(Scalar.String, false, false, dice.some(List.of("b", "a", "ab", "Z", "e-x"), 1, 4), 0);
        }
        Type scalar = Type.of(dice.pick(SCALARS));
        return kind <= 10 ? scalar.asList() : scalar;
    }

    private String body(boolean edge) {
        List<String> known = List.copyOf(vocabulary.keySet());
        List<String> names = edge ? dice.some(known.subList(0, 4), 0, 4) : dice.some(known, 3, 8);
        List<String> comparable = names.stream()
                .filter(name -> vocabulary.get(name).isComparable())
                .toList();
        List<String> key = new ArrayList<>();
        if (dice.chance(edge ? 25 : 60)) {
            key.addAll(edge ? List.of("@src", "@dst") : List.of());
            key.addAll(dice.some(comparable, edge ? 0 : 1, dice.chance(70) ? 1 : 2));
        }

        List<String> members = new ArrayList<>();
        for (String name : names) {
            Type type = vocabulary.get(name).withNullable(!key.contains(name) && dice.chance(60));
            boolean indexed = type.scalar() != Scalar.Blob && dice.chance(indexPercent);
            members.add(name + ": " + type + (indexed ? " @index" : ""));
        }
        rule("@key", dice.shuffled(key), members);
        if (dice.chance(indexPercent / 2)) {
            rule("@unique", dice.some(comparable, 1, 2), members);
        }
        if (dice.chance(indexPercent / 4)) {
            rule("@index", dice.some(comparable, 2, 2), members);
        }
        return String.join("  ", members);
    }

    private static void rule(String name, List<String> fields, List<String> members) {
        if (!fields.isEmpty()) {
            members.add(name + "(" + String.join(", ", fields) + ")");
        }
    }
}
