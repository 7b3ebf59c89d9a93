/**
 * One interface onto a graph, whether this process opens it or a server does. Both give the bodies of the HTTP API, so
 * a command is written once, and prints from the same data.
 */
@NullMarked
package omnigraph.cli.client;

import org.jspecify.annotations.NullMarked;
