package omnigraph.graph;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.ir.Setting;
import omnigraph.compiler.ir.Statement.LoadCsv;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.load.LoadFormat;
import omnigraph.graph.load.LoadMode;
import omnigraph.graph.load.LoadResult;
import omnigraph.graph.write.MutationResult;
import omnigraph.graph.write.Write;
import omnigraph.graph.write.WriteOptions;
import omnigraph.policy.Action;
import org.slf4j.LoggerFactory;

/** Runs {@code load csv} on its caller's thread: sent and answered as a mutation, but in all else a load. */
record CsvStatements(Writes writes, Loads loads, QueryCache queries, GraphOptions settings) {
    private static final String QUERY_NAME = "load csv";

    MutationResult run(WriteOptions options, QueryRequest request) {
        // The statement alone identifies it, so a repeat is answered even if the source has changed or gone.
        var content = new LoadContent(List.of(QUERY_NAME, request.source()), InputStream.nullInputStream());
        LoadResult result = writes.run(options, Action.CHANGE, content, commit -> load(options, request, commit));
        return new MutationResult(QUERY_NAME, sum(result.nodes()), sum(result.edges()), result.commit());
    }

    private LoadResult load(
            WriteOptions options, QueryRequest request, Function<Write<LoadResult>, LoadResult> commit) {
        if (request.name() != null || !request.params().isEmpty()) {
            throw GraphException.invalidInput("load csv takes no name and no params");
        }
        CompiledRequest compiled =
                queries.compile(writes.latest().head(options.branch()).catalog(), request, Blocking.ALLOWED);
        LoadCsv csv = (LoadCsv) compiled.statement();
        LoadFormat format = format(csv);
        long maxBytes = compiled.settings(request).limit(Setting.LOAD_SOURCE_MAX_BYTES, settings.sourceMaxBytes());
        InputStream source = settings.allowedBases().open(csv.uri(), maxBytes, settings.sourceIdleTimeout());
        try {
            return loads.stageAndCommit(options, mode(csv), format, source, commit);
        } finally {
            close(source);
        }
    }

    private static LoadFormat format(LoadCsv csv) {
        if (!Character.isBmpCodePoint(csv.delimiter())) {
            throw GraphException.invalidInput("a delimiter must be below U+10000");
        }
        return new LoadFormat.Csv(
                csv.type().name(),
                csv.type() instanceof EntityType.EdgeType ? LoadFormat.Kind.EDGE : LoadFormat.Kind.NODE,
                (char) csv.delimiter(),
                csv.header(),
                csv.columns());
    }

    private static LoadMode mode(LoadCsv csv) {
        return switch (csv.mode()) {
            case APPEND -> LoadMode.APPEND;
            case MERGE -> LoadMode.MERGE;
            case UPSERT -> LoadMode.UPSERT;
            case OVERWRITE -> LoadMode.OVERWRITE;
        };
    }

    /** The load may have been committed by now, and must not seem to have failed. */
    private static void close(InputStream source) {
        try {
            source.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(CsvStatements.class).warn("Could not close the source of a load", e);
        }
    }

    private static long sum(Map<String, Long> countByType) {
        return countByType.values().stream().mapToLong(Long::longValue).sum();
    }
}
