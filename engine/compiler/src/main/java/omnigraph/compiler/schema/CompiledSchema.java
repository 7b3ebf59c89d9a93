package omnigraph.compiler.schema;

import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.catalog.Identities;

/** A catalog, and the identities that a graph stores beside its text in order to get it back. */
public record CompiledSchema(Catalog catalog, Identities identities) {}
