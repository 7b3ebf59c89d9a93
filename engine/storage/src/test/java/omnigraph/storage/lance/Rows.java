package omnigraph.storage.lance;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import omnigraph.compiler.catalog.Constraints;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.ObjectColumn;

/** Types and random rows for tests. */
final class Rows {
    private static final List<String> WORDS = List.of("", "a", "naïve", "🙂\0", "it's", "long ".repeat(20));

    private static final long MAX_STRETCH_BYTES = 8 << 20;

    private Rows() {}

    static Property property(int id, String name, ValueType type) {
        return new Property(id, name, type, true, List.of());
    }

    static EntityType node(Property... properties) {
        List<Property> columns =
                Stream.concat(Stream.of(Property.ID), Stream.of(properties)).toList();
        return new EntityType.NodeType(7, "Thing", columns, Constraints.NONE, List.of(), List.of());
    }

    static EntityType ofEveryValueType() {
        List<ValueType> types = new ArrayList<>(List.of(Scalar.values()));
        Stream.of(Scalar.values())
                .filter(scalar -> scalar != Scalar.BLOB)
                .forEach(scalar -> types.add(new ValueType.ListOf(scalar)));
        types.add(new ValueType.VectorOf(3));
        types.add(new ValueType.VectorOf(70));
        types.add(new ValueType.EnumOf(WORDS));
        return node(IntStream.range(0, types.size())
                .mapToObj(i -> property(Property.FIRST_DECLARED_ID + i, "camelCase" + i, types.get(i)))
                .toArray(Property[]::new));
    }

    /** The ids are {@code prefix} and the row number. */
    static List<Column> random(EntityType type, String prefix, int rows, double nullShare) {
        Random random = new Random(prefix.hashCode());
        List<Column> columns = new ArrayList<>();
        for (Property property : type.columns()) {
            Column column = Column.of(property.type(), rows);
            for (int row = 0; row < rows; row++) {
                if (property.isSystem()) {
                    column.add(prefix + row);
                } else {
                    column.add(random.nextDouble() < nullShare ? null : value(property.type(), random));
                }
            }
            columns.add(column);
        }
        return columns;
    }

    /** Long stretches of nulls, of one value and of many, as a table that has lived a while has them. */
    static Column stretches(ValueType type, Random random) {
        Column column = Column.of(type, 0);
        for (int left = 1 + random.nextInt(5); left > 0; left--) {
            int rows = 1 + random.nextInt(1 << random.nextInt(18));
            double nullShare = List.of(0.0, 0.0, 0.5, 0.999, 1.0).get(random.nextInt(5));
            int textLength = 1 << random.nextInt(18);
            Object[] choices = new Object[Math.min(rows, 1 << random.nextInt(14))];
            long heaviest = 1;
            for (int i = 0; i < choices.length; i++) {
                choices[i] = type == Scalar.STRING ? text(random.nextInt(textLength), random) : value(type, random);
                heaviest = Math.max(heaviest, ObjectColumn.bytesOf(choices[i]));
                if (i * heaviest > MAX_STRETCH_BYTES) {
                    choices = Arrays.copyOf(choices, i + 1);
                }
            }
            for (long start = column.bytes(); rows > 0 && column.bytes() - start < MAX_STRETCH_BYTES; rows--) {
                column.add(random.nextDouble() < nullShare ? null : choices[random.nextInt(choices.length)]);
            }
        }
        return column;
    }

    private static String text(int length, Random random) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes).substring(length);
    }

    /** In a form that {@code equals} compares by content. */
    static List<Object> contents(Column column) {
        return IntStream.range(0, column.size())
                .mapToObj(column::get)
                .map(value -> value instanceof float[] vector ? Arrays.toString(vector) : value)
                .toList();
    }

    private static Object value(ValueType type, Random random) {
        return switch (type) {
            case ValueType.EnumOf(List<String> values) -> values.get(random.nextInt(values.size()));
            case ValueType.ListOf(Scalar element) ->
                Stream.generate(() -> value(element, random))
                        .limit(random.nextInt(3))
                        .toList();
            case ValueType.VectorOf(int dimension) -> {
                float[] vector = new float[dimension];
                vector[0] = random.nextFloat();
                vector[dimension - 1] = -random.nextFloat();
                yield vector;
            }
            case Scalar scalar ->
                switch (scalar) {
                    case STRING -> WORDS.get(random.nextInt(WORDS.size()));
                    case BOOL -> random.nextBoolean();
                    case I32, DATE -> (long) random.nextInt();
                    case U32 -> Integer.toUnsignedLong(random.nextInt());
                    case I64, U64, DATE_TIME -> random.nextLong();
                    case F32 -> (double) random.nextFloat();
                    case F64 -> random.nextGaussian();
                    case BLOB ->
                        switch (random.nextInt(3)) {
                            case 0 -> new BlobValue.External("file:///" + random.nextInt());
                            case 1 -> new BlobValue.Managed("", 0, 0, "e3b0", null);
                            default -> new BlobValue.Managed("pack", 1L << 40, random.nextInt(99), "ab", "text/plain");
                        };
                };
        };
    }
}
