package omnigraph.cli.client;

import java.io.InputStream;
import omnigraph.async.changes.BaselineRequest;
import omnigraph.async.changes.ChangeQuery;
import omnigraph.async.changes.FeedQuery;
import omnigraph.async.maintain.OptimizeOrder;
import omnigraph.async.wire.ChangeRequest;
import omnigraph.async.wire.CommitsRequest;
import omnigraph.async.wire.ExportRequest;
import omnigraph.async.wire.LoadRequest;
import omnigraph.async.wire.MergeRequest;
import omnigraph.async.wire.NewBranch;
import omnigraph.async.wire.ReadRequest;
import omnigraph.async.wire.ResultFormat;
import omnigraph.async.wire.RevertRequest;
import omnigraph.async.wire.SchemaRequest;
import omnigraph.async.wire.Target;
import omnigraph.cli.output.Body;
import omnigraph.graph.blob.BlobSelector;
import org.jspecify.annotations.Nullable;

/** What one sender can ask of a graph. Every call blocks. A stream is made as it is read, and closing it ends the work. */
public interface GraphClient extends AutoCloseable {
    InputStream query(ReadRequest request);

    InputStream query(StoredCall call, ResultFormat format);

    Body mutate(ChangeRequest request);

    Body mutate(StoredCall call);

    Body storedQueries();

    Body transact(byte[] request);

    /** {@code length} is negative if it is unknown. */
    Body load(LoadRequest request, InputStream records, long length);

    InputStream export(ExportRequest request);

    Body schema(@Nullable String branch);

    Body planSchema(SchemaRequest request);

    Body applySchema(SchemaRequest request);

    Body snapshot(String branch);

    Body branches(boolean detailed);

    Body createBranch(NewBranch request);

    Body deleteBranch(String name);

    Body merge(MergeRequest request);

    Body mergeBase(String source, String target);

    InputStream commits(CommitsRequest request);

    Body commit(String id);

    Body publish(String id);

    void drop(String id);

    Body revert(RevertRequest request);

    InputStream diff(String from, String to, ChangeQuery query);

    InputStream branchDiff(String source, String target, ChangeQuery query);

    InputStream commitChanges(String id, ChangeQuery query);

    InputStream poll(FeedQuery feed);

    /** A JSON line for each event. It ends only by failing. */
    InputStream follow(FeedQuery feed);

    InputStream baseline(BaselineRequest request);

    BlobFacts describeBlob(Target target, BlobSelector cell);

    BlobStream readBlob(Target target, BlobSelector cell, BlobStream.Range range);

    Body putBlob(BlobWrite write, InputStream bytes, long length, @Nullable String mediaType);

    Body clearBlob(BlobWrite write);

    /** The operation may still be running when this returns. */
    Body optimize(OptimizeOrder order);

    Body operation(String id);

    @Override
    void close();
}
