package omnigraph.storage.cloud;

import java.net.URI;
import java.util.Map;

/** Knows where a bucket is, and proves to it who we are. */
interface Signer {
    record Signed(URI uri, Map<String, String> headers) {}

    /** May fetch credentials. A failure has a class, and means that nothing was sent to the store. */
    Signed sign(Call call);
}
