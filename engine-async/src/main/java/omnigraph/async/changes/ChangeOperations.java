package omnigraph.async.changes;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import omnigraph.admission.Limit;
import omnigraph.async.Chunk;
import omnigraph.async.HostedGraph;
import omnigraph.graph.changes.Changes;
import omnigraph.graph.changes.DiffPage;
import omnigraph.graph.changes.PageRequest;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import org.jspecify.annotations.Nullable;

/** What has changed in a graph that this process has open, as far as the actor may read its branches. */
public record ChangeOperations(HostedGraph host) {
    /** Each side is a branch or a commit. One that the actor may not read is not found. */
    public Multi<Chunk> diff(@Nullable String actor, String from, String to, ChangeQuery query) {
        return send(
                actor,
                Uni.createFrom().voidItem(),
                query,
                () -> pages(actor, (changes, page) -> changes.diff(from, to, page), DiffBody.DIFF, query));
    }

    public Multi<Chunk> branchDiff(@Nullable String actor, String source, String target, ChangeQuery query) {
        return branchDiff(actor, source, target, query, DiffBody.SINCE_BASE);
    }

    /** The same as the body of a read, with every change as a row. */
    public Multi<Chunk> branchDiffRows(@Nullable String actor, String source, String target) {
        return branchDiff(actor, source, target, ChangeQuery.EVERYTHING, DiffBody.ROWS);
    }

    public Multi<Chunk> ofCommit(@Nullable String actor, String id, ChangeQuery query) {
        return send(
                actor,
                Uni.createFrom().voidItem(),
                query,
                () -> pages(actor, (changes, page) -> changes.ofCommit(id, page), DiffBody.OF_COMMIT, query));
    }

    public Multi<Chunk> poll(@Nullable String actor, FeedQuery feed) {
        return send(
                actor,
                mayRead(actor, feed.branch()),
                feed.query(),
                () -> new FeedPages(new ChangeReader(host, actor), feed));
    }

    /** The feed as its commits come. It ends only if the branch is deleted, the server stops, or a poll is refused. */
    public Multi<Chunk> follow(@Nullable String actor, FeedQuery feed, Framing framing) {
        return send(
                actor,
                mayRead(actor, feed.branch()),
                feed.query(),
                () -> new LiveFeed(
                        new ChangeReader(host, actor),
                        feed.request(),
                        framing,
                        host.engine().limits().duration(Limit.FEED_HEARTBEAT_SECONDS),
                        host.engine().admission().downloads()));
    }

    /** The records of a branch's head. The last piece is one more line, which names that commit and its cursor. */
    public Multi<Chunk> baseline(@Nullable String actor, BaselineRequest request) {
        return host.download(
                actor,
                host.authorize(Access.of(actor, Action.EXPORT, request.branch())),
                permit -> new BaselineRun(host.graph().changes(), request, permit));
    }

    private Multi<Chunk> branchDiff(
            @Nullable String actor, String source, String target, ChangeQuery query, DiffBody body) {
        Uni<Void> leave = mayRead(actor, source).chain(() -> mayRead(actor, target));
        return send(
                actor,
                leave,
                query,
                () -> pages(actor, (changes, page) -> changes.branchDiff(source, target, page), body, query));
    }

    private Multi<Chunk> send(@Nullable String actor, Uni<Void> leave, ChangeQuery query, Supplier<Pages> pages) {
        return host.download(actor, leave, permit -> new PagedRun(host.graph(), pages.get(), query.blobs(), permit));
    }

    private Uni<Void> mayRead(@Nullable String actor, String branch) {
        return host.authorize(Access.of(actor, Action.READ, branch));
    }

    private Pages pages(
            @Nullable String actor, BiFunction<Changes, PageRequest, DiffPage> read, DiffBody body, ChangeQuery query) {
        var reader = new ChangeReader(host, actor);
        return new DiffPages(page -> reader.read(changes -> read.apply(changes, page)), body, query);
    }
}
