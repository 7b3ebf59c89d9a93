package omnigraph.compiler.syntax;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code .pg} file as it was written. */
public record SchemaFile(List<Interface> interfaces, List<Node> nodes, List<Edge> edges) {

    public static SchemaFile parse(Source source) {
        return new SchemaReader(source).read();
    }

    public record Interface(Name name, List<PropertyDecl> properties) {}

    public sealed interface TypeDecl {
        Name name();

        List<Note> notes();

        Body body();

        /** "node" or "edge". */
        String kind();
    }

    public record Node(Name name, List<Note> notes, List<Name> interfaces, Body body) implements TypeDecl {
        @Override
        public String kind() {
            return "node";
        }
    }

    public record Edge(
            Name name, Name source, Name target, @Nullable Card card, List<Note> notes, Body body) implements TypeDecl {
        @Override
        public String kind() {
            return "edge";
        }
    }

    public record Card(long min, @Nullable Long max, int at) {}

    public record Body(List<PropertyDecl> properties, List<Rule> rules) {}

    /** {@code rules} are those written after the property without parentheses. */
    public record PropertyDecl(Name name, TypeSyntax type, List<Note> notes, List<Rule> rules) {}

    public sealed interface Rule {
        record Key(List<Name> fields, int at) implements Rule {}

        record Unique(List<Name> fields) implements Rule {}

        record Index(List<Name> fields) implements Rule {}

        record Range(
                Name field,
                @Nullable BigDecimal min,
                @Nullable BigDecimal max) implements Rule {}

        record Check(Name field, String pattern, int patternAt) implements Rule {}
    }
}
