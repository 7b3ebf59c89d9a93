package omnigraph.graph.external;

import java.io.InputStream;
import java.time.Duration;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.storage.blob.BlobPack;

/** What a write may do with a URI that it was given as a Blob. {@code maxBytes} bounds each copy. */
public record ExternalBlobs(AllowedBases bases, long maxBytes, Duration idle) {
    public boolean areAllowed() {
        return !bases.isEmpty();
    }

    /** Refuses a URI that is not allowed. Never blocks. */
    public void check(String uri) {
        if (!areAllowed()) {
            throw GraphException.invalidInput(
                    "this graph allows no external Blob URIs;"
                            + " give the bytes as \"base64:...\", upload them, or allow a base with --allow-base or in cluster.yaml");
        }
        try {
            bases.check(uri);
        } catch (GraphException refusal) {
            throw refusal.at("a Blob without \"base64:\" is a URI");
        }
    }

    /** A reference to a source that can be read now, in the form in which it was checked. */
    public BlobValue.External refer(String uri) {
        check(uri);
        return new BlobValue.External(bases.probe(uri, idle));
    }

    /** Streams the source into the pack. */
    public BlobValue.Managed copy(String uri, BlobPack pack) {
        check(uri);
        return pack.add(out -> {
            try (InputStream source = bases.open(uri, maxBytes, idle)) {
                source.transferTo(out);
            }
        });
    }
}
