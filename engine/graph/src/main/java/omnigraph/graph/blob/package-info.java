/** Blob cells: finding one, naming its value with an ETag, and pointing it at bytes that are already stored. */
@NullMarked
package omnigraph.graph.blob;

import org.jspecify.annotations.NullMarked;
