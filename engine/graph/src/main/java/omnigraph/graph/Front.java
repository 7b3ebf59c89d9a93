package omnigraph.graph;

import omnigraph.graph.changes.Changes;
import omnigraph.graph.write.Guard;

/** The parts of a {@link Graph} that depend on its release, policy and allowed bases. They hold nothing to close. */
final class Front {
    final GraphOptions options;
    final Writes writes;
    final Mutations mutations;
    final Loads loads;
    final CsvStatements csvStatements;
    final BlobWrites blobWrites;
    final Changes changes;
    final Merges merges;

    Front(Assembly parts, GraphOptions options) {
        this.options = options;
        changes = new Changes(new Changes.Sources(
                parts.coordinator, parts.leases, parts.watch, parts.blobs, parts.storage.scratch(), options.release()));
        writes = new Writes(
                options.gate(),
                new Guard(parts.checkpoints.receipts(), options.keyRetention(), parts.mayWrite, options.release()),
                parts.coordinator,
                parts.queue,
                parts.leases);
        mutations = new Mutations(writes, parts.queries, parts.blobs, parts.longWrites, options);
        loads = new Loads(writes, parts.blobs, options);
        merges = new Merges(writes, parts.files, options.writes());
        csvStatements = new CsvStatements(writes, loads, parts.queries, options);
        blobWrites = new BlobWrites(writes, parts.blobs, options.writes());
    }
}
