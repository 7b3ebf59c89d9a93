package omnigraph.mcp;

import static omnigraph.mcp.Argument.Kind.COUNT;
import static omnigraph.mcp.Argument.text;
import static omnigraph.mcp.Shared.BRANCH;
import static omnigraph.mcp.Shared.KEY;
import static omnigraph.mcp.Shared.SNAPSHOT;
import static omnigraph.mcp.Tool.Effect.CHANGES;
import static omnigraph.mcp.Tool.Effect.READS;

import io.smallrye.mutiny.Uni;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import omnigraph.admission.Limit;
import omnigraph.async.blob.BlobOperations;
import omnigraph.async.blob.BlobRequest;
import omnigraph.async.blob.OpenBlob;
import omnigraph.async.wire.Fields;
import omnigraph.async.wire.Target;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.ErrorDetail;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.blob.BlobSelector;

/** The tools about one Blob cell. */
final class BlobTools {
    private static final List<Argument> SELECTOR = List.of(
            text("entity", "What holds the Blob.", "node", "edge").required(),
            text("type", "Its type.").required(),
            text("id", "Its id, which a query gives as `$x.@id`.").required(),
            text("property", "The Blob property.").required());

    static final List<Tool.OnGraph> ALL = List.of(
            tool("blobs_stat", READS, """
                            Describe a Blob, which queries cannot read: its size, media type and ETag, or the URI of an \
                            external one. A null is not found.""", BRANCH, SNAPSHOT).doing(BlobTools::stat),
            tool(
                            "blobs_read",
                            READS,
                            """
                            Read a part of a Blob. `data` is text if the bytes are, and else base64, as `encoding` says. \
                            While there is a `next_offset`, more follows: pass it as `offset`, and \
                            `target.resolved_snapshot` as `snapshot`.""",
                            Argument.of(COUNT, "offset", "The first byte. Default: 0."),
                            Argument.of(
                                    COUNT, "length", "The most bytes to read. Default: as many as fit in a result."),
                            BRANCH,
                            SNAPSHOT)
                    .doing(BlobTools::read),
            tool(
                            "blobs_clear",
                            CHANGES,
                            "Set a Blob to null, as one commit.",
                            BRANCH,
                            text("if_match", "Only if it still has this `etag`, quotes included."),
                            KEY)
                    .doing(BlobTools::clear));

    private BlobTools() {}

    private static Tool tool(String name, Tool.Effect effect, String description, Argument... own) {
        return new Tool(
                name,
                effect,
                description,
                Stream.concat(SELECTOR.stream(), Stream.of(own)).toList());
    }

    private static Work stat(Fields given) {
        BlobSelector selector = selector(given);
        Target target = target(given);
        return visit -> new BlobOperations(visit.host())
                .open(visit.actor(), target, selector)
                .map(blob -> Body.of(BlobStat.of(selector, target, blob)));
    }

    private static Work read(Fields given) {
        BlobSelector selector = selector(given);
        Target target = target(given);
        long length = Objects.requireNonNullElse(Shared.count(given, "length"), Long.MAX_VALUE);
        if (length == 0) {
            throw GraphException.invalidInput("'length' must be at least 1");
        }
        return visit -> {
            // Neither base64 nor the escapes of text take more than two bytes for one.
            long fitting = Math.clamp(visit.limits().get(Limit.MCP_RESULT_MAX_BYTES) / 2, 1, Integer.MAX_VALUE / 2);
            return new BlobOperations(visit.host())
                    .open(visit.actor(), target, selector)
                    .chain(blob -> part(blob, Shared.offset(given), Math.min(length, fitting))
                            .map(part -> Body.of(json -> {
                                BlobStat.of(selector, target, blob).writeFields(json);
                                part.writeFields(json);
                            })));
        };
    }

    private static Uni<Wire> part(OpenBlob blob, long offset, long most) {
        if (!(blob.value() instanceof BlobValue.Managed value)) {
            throw GraphException.invalidInput("the graph holds only this Blob's URI, which blobs_stat gives");
        }
        long size = value.length();
        if (offset > 0 && offset >= size) {
            throw new GraphException(
                    ErrorCode.RANGE_NOT_SATISFIABLE,
                    "the Blob has only " + size + " bytes",
                    new ErrorDetail.BlobRange(offset, size, size));
        }
        int length = (int) Math.min(most, size - offset);
        return Uni.createFrom()
                .deferred(() -> {
                    blob.admit(offset, offset + length, length);
                    byte[] bytes = new byte[length];
                    return blob.read(offset, ByteBuffer.wrap(bytes)).replaceWith(bytes);
                })
                .eventually(blob::close)
                // Keeps a cancellation from closing the Blob under its read.
                .memoize()
                .indefinitely()
                .map(bytes -> BlobPart.of(bytes, offset, size));
    }

    private static Work clear(Fields given) {
        var request = BlobRequest.of(selector(given), given.text(BRANCH.name()), given.text("if_match"), null);
        return visit -> new BlobOperations(visit.host())
                .clear(Shared.sender(visit, given), request)
                .map(Body::of);
    }

    private static BlobSelector selector(Fields given) {
        return new BlobSelector(
                given.requiredText("entity"),
                given.requiredText("type"),
                given.requiredText("id"),
                given.requiredText("property"));
    }

    private static Target target(Fields given) {
        return Target.of(given.text(BRANCH.name()), given.text(SNAPSHOT.name()));
    }
}
