/**
 * The bytes of Blobs, in immutable objects under {@code blobs/}.
 *
 * <p>An object is a format header followed by one or more values, end to end. Only a descriptor says where a value
 * lies, so an object that no commit names is garbage. A descriptor may be published once its upload or pack has
 * finished, which makes it durable. An open object is closed only after its last reader.
 */
@NullMarked
package omnigraph.storage.blob;

import org.jspecify.annotations.NullMarked;
