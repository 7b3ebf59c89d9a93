package omnigraph.graph;

import java.io.InputStream;
import java.util.List;
import java.util.function.Function;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.cache.WouldBlockException;
import omnigraph.graph.embed.EmbeddedProperty;
import omnigraph.graph.load.Load;
import omnigraph.graph.load.LoadFormat;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.load.LoadResult;
import omnigraph.graph.load.Staging;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Action;
import omnigraph.storage.blob.BlobStore;

/** Runs a load on its caller's thread. */
record Loads(Writes writes, BlobStore blobs, GraphOptions settings) {

    LoadResult run(WriteOptions options, LoadMode mode, LoadFormat format, InputStream source) {
        LoadContent content = new LoadContent(List.of(mode.name(), format.identity()), source);
        InputStream input = options.idempotencyKey() == null ? source : content.input();
        return writes.run(
                options, Action.CHANGE, content, commit -> stageAndCommit(options, mode, format, input, commit));
    }

    LoadResult stageAndCommit(
            WriteOptions options,
            LoadMode mode,
            LoadFormat format,
            InputStream input,
            Function<Write<LoadResult>, LoadResult> commit) {
        Staging staging = new Staging(writes.latest().head(options.branch()), blobs.newPack(), format, settings);
        staging.read(input, mode);
        return new Load(options, mode, staging, settings.writes(), writes::latest).commit(commit);
    }

    boolean mayEmbed(String branch) {
        if (!settings.embedder().isConfigured()) {
            return false;
        }
        try {
            GraphState state = writes.coordinator().current();
            return !state.hasBranch(branch, Blocking.FORBIDDEN)
                    || state.head(branch, Blocking.FORBIDDEN).catalog().types().stream()
                            .anyMatch(type -> !EmbeddedProperty.of(type).isEmpty());
        } catch (WouldBlockException _) {
            return true;
        }
    }
}
