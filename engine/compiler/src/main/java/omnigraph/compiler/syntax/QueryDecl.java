package omnigraph.compiler.syntax;

import java.util.List;
import omnigraph.compiler.syntax.Clause.Pair;
import org.jspecify.annotations.Nullable;

/** One query as it was written. */
public record QueryDecl(
        Name name,
        List<ParameterDecl> parameters,
        @Nullable String description,
        @Nullable String instruction,
        @Nullable Staging staging,
        Body body) {

    public record ParameterDecl(Name name, TypeSyntax type) {}

    /** {@code as commit}, or {@code as unattached branch on base}. */
    public record Staging(boolean unattached, @Nullable Term base, int at) {}

    public sealed interface Body {}

    public record Read(
            List<Clause> match,
            boolean distinct,
            List<Item> items,
            List<OrderKey> order,
            @Nullable Long limit) implements Body {}

    public record Item(Term value, @Nullable Name alias) {}

    /** {@code direction} is {@code asc} or {@code desc}. */
    public record OrderKey(Term value, @Nullable Name direction) {}

    public record Mutation(List<Write> writes) implements Body {}

    public sealed interface Write {
        Name type();

        record Insert(Name type, List<Pair> assignments) implements Write {}

        record Update(Name type, List<Pair> assignments, Term where) implements Write {}

        record Delete(Name type, Term where) implements Write {}
    }
}
