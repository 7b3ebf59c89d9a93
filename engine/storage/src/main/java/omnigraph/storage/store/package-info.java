/**
 * Immutable objects under keys, the envelope that everything we store is wrapped in, and the local disk beneath both.
 *
 * <p>An object appears whole or not at all, and is durable before the call that made it returns. No {@code
 * IOException} leaves this module: a failure is {@code STORAGE_FULL}, {@code STORAGE_FAILED}, {@code CORRUPT} or
 * {@code UNSUPPORTED_FORMAT}, or {@code UNAVAILABLE} if a remote store may yet recover.
 */
@NullMarked
package omnigraph.storage.store;

import org.jspecify.annotations.NullMarked;
