package omnigraph.async.history;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.List;
import omnigraph.admission.Permit;
import omnigraph.async.Chunk;
import omnigraph.async.Chunks;
import omnigraph.async.HostedGraph;
import omnigraph.async.Receipts;
import omnigraph.async.Sender;
import omnigraph.async.wire.BranchList;
import omnigraph.async.wire.BranchReceipt;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.Commit;
import omnigraph.async.wire.CommitsRequest;
import omnigraph.async.wire.NewBranch;
import omnigraph.graph.branch.BranchInfo;
import omnigraph.policy.Access;
import omnigraph.policy.Action;
import org.jspecify.annotations.Nullable;

/** Lists, creates and deletes the branches, and the commits off them, of a graph that this process has open. */
public record BranchOperations(HostedGraph host) {

    public Uni<BranchList> list(@Nullable String actor, boolean detailed) {
        return host.readOnPool(Access.of(actor, Action.READ, null), () -> {
            List<BranchInfo> all = host.graph().branches().list();
            return new BranchList(
                    all.stream().map(BranchInfo::name).toList(),
                    detailed
                            ? all.stream()
                                    .filter(branch -> Access.of(actor, Action.READ, branch.name())
                                            .isAllowedBy(host.gate()))
                                    .toList()
                            : null);
        });
    }

    public Uni<BranchReceipt> create(Sender sender, NewBranch branch) {
        Uni<Access> access = branch.fromCommit()
                ? host.onReadPool(
                        sender.actor(),
                        () -> host.graph()
                                .branches()
                                .checkMayCreateAt(host.gate(), sender.actor(), branch.name(), branch.from()))
                : Uni.createFrom().item(new Access(sender.actor(), Action.BRANCH_CREATE, branch.from(), branch.name()));
        return access.chain(judged -> host.write(
                        judged,
                        0,
                        () -> Receipts.of(
                                branch.fromCommit()
                                        ? host.graph()
                                                .branches()
                                                .createAt(sender.on(Branches.MAIN), branch.name(), branch.from())
                                        : host.graph().branches().create(sender.on(branch.from()), branch.name()))))
                .map(origin -> new BranchReceipt(branch.name(), origin, sender.actor()));
    }

    public Uni<BranchReceipt> delete(Sender sender, String name) {
        return host.write(
                        Access.toward(sender.actor(), Action.BRANCH_DELETE, name),
                        0,
                        () -> Receipts.of(host.graph().branches().delete(sender.on(name))))
                .map(_ -> new BranchReceipt(name, null, sender.actor()));
    }

    /** One JSON object, made piece by piece, since a history can be of any length. */
    public Multi<Chunk> commits(@Nullable String actor, CommitsRequest request) {
        return host.readOnPool(
                        Access.of(actor, Action.READ, request.branch()), () -> CommitListing.of(host.graph(), request))
                .onItem()
                .transformToMulti(listing -> {
                    Permit permit = host.engine().admission().reads().admit(actor, CommitListing.MEMORY_BYTES);
                    return Chunks.produce(host.engine().reads().shareOf(actor), listing.holding(permit));
                });
    }

    public Uni<Commit> commit(@Nullable String actor, String id) {
        return host.readOnPool(
                Access.of(actor, Action.READ, null),
                () -> Commit.from(host.graph().commits().get(id)));
    }

    public Uni<Commit> publish(Sender sender, String id) {
        return host.writeOnPool(sender.actor(), 0, () -> {
            host.checkOnCommit(sender.actor(), Action.COMMIT_PUBLISH, id);
            return Commit.from(host.graph().commits().publish(sender.on(Branches.MAIN), id));
        });
    }

    /** Gives the number of commits that went. */
    public Uni<Long> drop(Sender sender, String id) {
        return host.writeOnPool(sender.actor(), 0, () -> {
            host.checkOnCommit(sender.actor(), Action.COMMIT_DROP, id);
            return host.graph().commits().drop(sender.on(Branches.MAIN), id);
        });
    }
}
