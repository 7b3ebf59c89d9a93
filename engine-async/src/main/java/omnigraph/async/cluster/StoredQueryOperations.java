package omnigraph.async.cluster;

import io.smallrye.mutiny.Uni;
import omnigraph.async.HostedGraph;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.Target;
import omnigraph.cluster.StoredQueries;
import omnigraph.cluster.StoredQuery;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import org.jspecify.annotations.Nullable;

/** Turns a stored query's name into an ordinary request, which then needs its own {@code read} or {@code change}. */
public record StoredQueryOperations(HostedGraph host, StoredQueries queries) {
    public Uni<QueryListing> list(@Nullable String actor) {
        return host.read(
                actor,
                new Target.Head(Branches.MAIN),
                (_, _) -> new QueryListing(queries.usable().values()));
    }

    /** Whoever may not invoke queries cannot tell which exist. */
    public Uni<StoredQuery> find(@Nullable String actor, String name) {
        return host.authorize(Access.of(actor, Action.INVOKE_QUERY, null))
                .onFailure(failure -> failure instanceof GraphException e && e.code() == ErrorCode.FORBIDDEN)
                .transform(_ -> notFound(name))
                .map(_ -> {
                    StoredQuery query = queries.usable().get(name);
                    if (query != null) {
                        return query;
                    }
                    throw queries.broken().containsKey(name)
                            ? new GraphException(
                                    ErrorCode.CORRUPT,
                                    "the stored query '%s' is broken: %s"
                                            .formatted(name, queries.broken().get(name)))
                            : notFound(name);
                })
                // A later release may have it.
                .onFailure()
                .recoverWithUni(refusal -> host.inlineOrOnPool(actor, blocking -> {
                            host.graph().hosting().checkRelease(blocking);
                            return refusal;
                        })
                        .chain(stands -> Uni.createFrom().failure(stands)));
    }

    private static GraphException notFound(String name) {
        return new GraphException(ErrorCode.NOT_FOUND, "stored query %s not found".formatted(Values.describe(name)));
    }
}
