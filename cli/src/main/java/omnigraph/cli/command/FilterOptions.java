package omnigraph.cli.command;

import java.util.ArrayList;
import java.util.List;
import omnigraph.graph.changes.ChangeFilter;
import picocli.CommandLine.Option;

/** Which changes are wanted. */
final class FilterOptions {
    @Option(names = "--kind", paramLabel = "KIND", description = "Only node or edge.")
    List<String> kinds = new ArrayList<>();

    @Option(names = "--type", paramLabel = "TYPE", description = "Only this type. May be repeated.")
    List<String> types = new ArrayList<>();

    @Option(names = "--op", paramLabel = "OP", description = "Only insert, update or delete. May be repeated.")
    List<String> ops = new ArrayList<>();

    ChangeFilter filter() {
        return ChangeFilter.of(kinds, types, ops);
    }
}
