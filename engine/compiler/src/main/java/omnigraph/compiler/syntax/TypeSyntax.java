package omnigraph.compiler.syntax;

import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import omnigraph.compiler.error.DiagnosticCode;
import omnigraph.compiler.error.Suggestions;
import omnigraph.compiler.type.Scalar;
import omnigraph.compiler.type.ValueType;
import org.jspecify.annotations.Nullable;

/** The type of a property or a parameter, as it was written. */
public record TypeSyntax(Shape shape, boolean nullable, int at) {
    public static final int MAX_VECTOR_DIMENSION = 65_536;

    private static final String VECTOR = "Vector";

    public sealed interface Shape {}

    record Named(String name, @Nullable Long dimension) implements Shape {}

    record ListOf(TypeSyntax element) implements Shape {}

    record EnumOf(List<Name> values) implements Shape {}

    /** The type, or a refusal with {@code code} if there is no such type. */
    public ValueType resolve(Source source, DiagnosticCode code) {
        return switch (shape) {
            case Named(var name, var dimension)
            when name.equals(VECTOR) -> {
                if (dimension == null || dimension < 1 || dimension > MAX_VECTOR_DIMENSION) {
                    throw source.error(
                            code,
                            at,
                            "a Vector needs a dimension from 1 to " + MAX_VECTOR_DIMENSION,
                            "write `Vector(768)`");
                }
                yield new ValueType.VectorOf(dimension.intValue());
            }
            case Named(var name, var dimension) -> {
                if (dimension != null) {
                    throw source.error(code, at, "only a Vector has a dimension");
                }
                yield scalar(name, source, code);
            }
            case ListOf(var element) -> {
                if (element.nullable
                        || !(element.resolve(source, code) instanceof Scalar scalar)
                        || scalar == Scalar.BLOB) {
                    throw source.error(code, element.at, "a list holds required scalars other than Blob");
                }
                yield new ValueType.ListOf(scalar);
            }
            case EnumOf(var values) -> {
                var sorted = new TreeSet<String>();
                for (Name value : values) {
                    if (!sorted.add(value.text())) {
                        throw source.error(code, value.at(), "the enum lists `" + value + "` twice");
                    }
                }
                yield new ValueType.EnumOf(List.copyOf(sorted));
            }
        };
    }

    private Scalar scalar(String name, Source source, DiagnosticCode code) {
        for (Scalar scalar : Scalar.values()) {
            if (scalar.toString().equals(name)) {
                return scalar;
            }
        }
        List<String> known = Stream.concat(Arrays.stream(Scalar.values()).map(Scalar::toString), Stream.of(VECTOR))
                .toList();
        String closest = Suggestions.didYouMean(name, known.stream());
        throw source.error(
                code,
                at,
                "unknown type `" + name + "`",
                closest != null ? closest : "use one of " + String.join(", ", known));
    }
}
