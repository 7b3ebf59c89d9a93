/**
 * Diffs, the change feed and baselines. Each is a download: it lasts as long as its client likes, and holds one page and
 * no thread meanwhile. A refusal comes before the first piece.
 */
@NullMarked
package omnigraph.async.changes;

import org.jspecify.annotations.NullMarked;
