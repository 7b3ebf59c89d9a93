package omnigraph.mcp;

import omnigraph.async.blob.BlobChange;
import omnigraph.async.blob.EntityTags;
import omnigraph.async.blob.OpenBlob;
import omnigraph.async.wire.Target;
import omnigraph.async.wire.Wire;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.blob.BlobSelector;

/** What the headers of a Blob's response say, as JSON. */
final class BlobStat {
    private BlobStat() {}

    static Wire of(BlobSelector selector, Target target, OpenBlob blob) {
        return json -> {
            BlobChange.writeSelector(json, selector);
            if (blob.value() instanceof BlobValue.Managed value) {
                json.writeStringField("kind", "managed");
                json.writeNumberField("size", value.length());
                json.writeStringField("etag", EntityTags.quote(blob.etag()));
                Wire.writeOptional(json, "media_type", value.mediaType());
            } else if (blob.value() instanceof BlobValue.External(String uri)) {
                json.writeStringField("kind", "external");
                json.writeStringField("uri", uri);
            }
            Wire.writeField(json, "target", _ -> {
                target.writeFields(json);
                json.writeStringField("resolved_snapshot", blob.commitId());
            });
        };
    }
}
