/** Requests, receipts and errors as every door spells them, with the JSON that carries them. */
@NullMarked
package omnigraph.async.wire;

import org.jspecify.annotations.NullMarked;
