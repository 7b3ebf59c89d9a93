package omnigraph.graph.changes;

import org.jspecify.annotations.Nullable;

/** Asks for one page of a diff. A token is good only with the sides and the filter that gave it. */
public record PageRequest(
        ChangeFilter filter, PageSize size, @Nullable String token) {
    public static final PageRequest FIRST = new PageRequest(ChangeFilter.ALL, PageSize.DEFAULT, null);

    public PageRequest withFilter(ChangeFilter other) {
        return new PageRequest(other, size, token);
    }

    public PageRequest withLimit(int changes) {
        return new PageRequest(filter, PageSize.of(changes), token);
    }

    public PageRequest withToken(@Nullable String next) {
        return new PageRequest(filter, size, next);
    }
}
