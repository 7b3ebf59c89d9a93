/** Running the data plane as a process: the address it binds, the line that announces it, and the signals that end it. */
@NullMarked
package omnigraph.cli.server;

import org.jspecify.annotations.NullMarked;
