package omnigraph.mcp;

import org.jspecify.annotations.Nullable;

/**
 * What a client has chosen to be offered. It only narrows what the policy allows.
 *
 * @param graph the one graph that every call is about, or null if each names its own
 */
public record Scope(@Nullable String graph, boolean readOnly) {}
