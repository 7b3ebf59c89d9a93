package omnigraph.dataplane;

import java.util.List;
import omnigraph.admission.Limits;

/** What to serve, where, and to whom. Port 0 takes any free port. */
public record ServerConfig(
        String host, int port, Credentials credentials, List<ServedGraph> graphs, Limits limits, Exposure exposure) {}
