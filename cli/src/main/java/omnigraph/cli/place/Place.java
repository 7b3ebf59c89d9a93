package omnigraph.cli.place;

import omnigraph.cli.http.Endpoint;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;

/** Where a command does its work. */
public sealed interface Place {
    /** The id of a graph of the cluster or server, if one was named. */
    @Nullable
    String graph();

    /** Storage that this process opens: that of a cluster if a graph is named, else that of a graph or a cluster. */
    record Direct(Root root, @Nullable String graph) implements Place {
        @Override
        public String toString() {
            return describe(root, graph);
        }
    }

    record Served(Endpoint endpoint, @Nullable String graph) implements Place {
        @Override
        public String toString() {
            return describe(endpoint, graph);
        }
    }

    private static String describe(Object location, @Nullable String graph) {
        return graph == null ? location.toString() : location + ", graph " + graph;
    }
}
