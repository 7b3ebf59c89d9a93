/**
 * Speaks to a server. A request is sent once: nothing here retries or follows a redirect. A write that may have
 * arrived, and whose answer did not, fails as unknown.
 */
@NullMarked
package omnigraph.cli.http;

import org.jspecify.annotations.NullMarked;
