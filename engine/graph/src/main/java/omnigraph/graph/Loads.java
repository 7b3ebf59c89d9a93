package omnigraph.graph;

import java.io.InputStream;
import java.util.List;
import java.util.function.Function;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.load.Load;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.load.LoadResult;
import omnigraph.graph.state.Head;
import omnigraph.graph.state.History;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Action;
import omnigraph.storage.blob.BlobStore;

/** Runs a load on its caller's thread. */
record Loads(Writes writes, History history, BlobStore blobs, GraphOptions settings) {

    LoadResult run(WriteOptions options, LoadMode mode, InputStream source) {
        LoadContent content = new LoadContent(List.of(mode.name()), source);
        InputStream input = options.idempotencyKey() == null ? source : content.input();
        return writes.run(options, Action.CHANGE, content, commit -> stageAndCommit(options, mode, input, commit));
    }

    private LoadResult stageAndCommit(
            WriteOptions options, LoadMode mode, InputStream input, Function<Write<LoadResult>, LoadResult> commit) {
        Load load = new Load(options, mode, head(options), blobs.newPack(), settings.writes());
        try {
            load.stage(input, settings.recordMaxBytes());
            load.prepare(head(options));
        } catch (RuntimeException | Error failure) {
            load.discard();
            throw failure;
        }
        return commit.apply(load);
    }

    private Head head(WriteOptions options) {
        return writes.coordinator().fresh(Blocking.ALLOWED).head(options.branch());
    }
}
