/** MCP on standard input and output: a message on each line, for one graph. */
@NullMarked
package omnigraph.cli.stdio;

import org.jspecify.annotations.NullMarked;
