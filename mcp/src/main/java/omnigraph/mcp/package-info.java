/**
 * The Model Context Protocol: its messages, and the tools and resources that it offers.
 *
 * <p>Nothing is remembered between messages. {@link omnigraph.mcp.Protocol} turns one into a {@link omnigraph.mcp.Step},
 * and a door carries that out: it knows the caller and finds the graph. Policy and admission are the operations' own.
 */
@NullMarked
package omnigraph.mcp;

import org.jspecify.annotations.NullMarked;
