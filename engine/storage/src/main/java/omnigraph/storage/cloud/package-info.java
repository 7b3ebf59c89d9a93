/**
 * Object stores on S3 and Azure Blob Storage, through their REST interfaces.
 *
 * <p>Every call ends in bounded time, and a failure has a {@link omnigraph.storage.store.FailureClass}. No message
 * holds a credential.
 */
@NullMarked
package omnigraph.storage.cloud;

import org.jspecify.annotations.NullMarked;
