package omnigraph.async.wire;

import java.util.List;
import omnigraph.graph.load.TypeName;

/** Asks for the entities of one type, as a table. Without columns, it asks for all. */
public record ScanRequest(TypeName type, List<String> columns, Target target) {}
