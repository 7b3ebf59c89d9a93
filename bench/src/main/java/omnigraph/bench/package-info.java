/**
 * The benchmark harness, which is never shipped. Contenders run as child processes on loopback, take turns in each
 * round, and are compared by their medians. A wrong answer or a failed request ends the run.
 */
@NullMarked
package omnigraph.bench;

import org.jspecify.annotations.NullMarked;
