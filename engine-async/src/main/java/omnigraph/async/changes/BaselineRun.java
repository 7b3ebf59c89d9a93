package omnigraph.async.changes;

import com.google.common.primitives.Bytes;
import omnigraph.admission.Permit;
import omnigraph.async.Chunk;
import omnigraph.async.Chunks;
import omnigraph.async.wire.Wire;
import omnigraph.graph.changes.Baseline;
import omnigraph.graph.changes.Changes;
import org.jspecify.annotations.Nullable;

/** One baseline. Its cursor comes last, so that nobody has it who lacks a record. */
final class BaselineRun implements Chunks.Source<Chunk> {
    private final Changes changes;
    private final BaselineRequest request;
    private final Permit permit;
    private @Nullable Baseline baseline;
    private boolean exhausted;

    BaselineRun(Changes changes, BaselineRequest request, Permit permit) {
        this.changes = changes;
        this.request = request;
        this.permit = permit;
    }

    @Override
    public Chunk next() {
        if (baseline == null) {
            baseline = changes.baseline(request.branch(), request.filter());
            permit.resize(baseline.records().memoryBytes());
        }
        exhausted = baseline.records().isDone();
        return new Chunk(exhausted ? lastLine(baseline) : baseline.records().next(), exhausted);
    }

    @Override
    public boolean exhausted() {
        return exhausted;
    }

    @Override
    public void close() {
        if (baseline != null) {
            baseline.close();
        }
        permit.release();
    }

    private static byte[] lastLine(Baseline baseline) {
        Wire line = json -> {
            json.writeObjectFieldStart("baseline");
            json.writeStringField("snapshot_commit_id", baseline.commit().id());
            json.writeStringField("resume_cursor", baseline.cursor());
            json.writeEndObject();
        };
        return Bytes.concat(line.toJson(), new byte[] {'\n'});
    }
}
