package omnigraph.graph;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.external.ExternalBlobs;
import omnigraph.graph.reclaim.Lease;
import omnigraph.storage.blob.BlobPack;
import org.jspecify.annotations.Nullable;

/**
 * The external Blobs of one batch of mutations. Only binding finds them, and other writes may be waiting for that. So
 * binding notes what is missing and refuses the batch, which is sent again once the copies are made.
 */
final class BlobCopies {
    private final ExternalBlobs sources;
    private final Lease lease;
    private final Map<String, BlobValue> made;
    private final Set<String> missing = new LinkedHashSet<>();
    private @Nullable GraphException refusal;

    BlobCopies(ExternalBlobs sources) {
        this(sources, Lease.NONE, Map.of());
    }

    private BlobCopies(ExternalBlobs sources, Lease lease, Map<String, BlobValue> made) {
        this.sources = sources;
        this.lease = lease;
        this.made = made;
    }

    Lease lease() {
        return lease;
    }

    /** The copy, or else a stand-in with which binding can go on to {@link #requireAll}. */
    BlobValue of(String uri) {
        BlobValue copy = made.get(uri);
        if (copy != null) {
            return copy;
        }
        sources.check(uri);
        missing.add(uri);
        return new BlobValue.External(uri);
    }

    void requireAll() {
        if (!missing.isEmpty()) {
            // A caller sees it only if the second binding wants more than the first.
            refusal = new GraphException(
                    ErrorCode.UNAVAILABLE, "the schema changed while Blobs were being copied; nothing was written");
            throw refusal;
        }
    }

    @SuppressWarnings("ReferenceEquality")
    boolean caused(Throwable failure) {
        return failure == refusal;
    }

    /** Takes as long as the sources do. */
    BlobCopies make(BlobPack pack, Lease held) {
        Map<String, BlobValue> copies = new HashMap<>();
        try {
            missing.forEach(uri -> copies.put(uri, sources.copy(uri, pack)));
            pack.finish();
        } finally {
            pack.abort();
        }
        return new BlobCopies(sources, held, copies);
    }
}
