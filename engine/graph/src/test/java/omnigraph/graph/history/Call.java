package omnigraph.graph.history;

import java.io.Serializable;
import omnigraph.compiler.error.ErrorCode;

/**
 * One finished call. Times are those of {@link System#nanoTime}, which the processes of one machine share.
 *
 * @param commit the id of the commit that it made, or null
 * @param refusal null if it succeeded
 */
record Call(Step step, long start, long end, String commit, ErrorCode refusal) implements Serializable {}
