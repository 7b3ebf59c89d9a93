/**
 * The process's log, on standard error. It is our own SLF4J provider because a command must start quickly, an event
 * loop must never wait for the log's reader, and no text of a user's may pass for a line of its own.
 */
@NullMarked
package omnigraph.cli.log;

import org.jspecify.annotations.NullMarked;
