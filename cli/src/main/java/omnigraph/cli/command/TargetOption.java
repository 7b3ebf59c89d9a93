package omnigraph.cli.command;

import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import omnigraph.async.Sender;
import omnigraph.cli.client.DirectGraph;
import omnigraph.cli.client.GraphClient;
import omnigraph.cli.client.RemoteGraph;
import omnigraph.cli.output.Console;
import omnigraph.cli.place.Place;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.GraphOptions;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Which graph a command works on, and in whose name. */
final class TargetOption extends PlaceOptions {
    /** They set up the process that opens the graph, which for a served graph is the server. */
    private static final List<String> ONLY_DIRECT = List.of("--write-mode", "--allow-base");

    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init")
    CommandSpec command;

    @Option(
            names = "--as",
            paramLabel = "ACTOR",
            description =
                    "The actor that a commit names. A server checks that the token is this actor's; else exit with 4.")
    @Nullable
    String actor;

    @Option(names = "--yes", description = "Do not ask before destroying data on a server or an object store.")
    boolean yes;

    private @Nullable Place resolved;

    /** For reading, which never takes the single writer's fence. */
    GraphClient open(Console console) {
        return open(console, Sender.of(actor), UnaryOperator.identity());
    }

    GraphClient open(Console console, WriterOptions writer) {
        return open(console, writer.sender(actor), writer::applyTo);
    }

    GraphClient open(Console console, WriterOptions writer, AllowedBasesOption bases) {
        return open(console, writer.sender(actor), options -> bases.applyTo(writer.applyTo(options)));
    }

    GraphClient open(Console console, Sender sender, UnaryOperator<GraphOptions> options) {
        return switch (announce(console)) {
            case Place.Direct direct -> DirectGraph.open(direct, sender, options);
            case Place.Served served -> {
                refuseOnServer(ONLY_DIRECT);
                yield new RemoteGraph(served.endpoint(), graphOf(served), sender);
            }
        };
    }

    /** For work that no server does. */
    DirectGraph openDirect(Console console) {
        return openDirect(console, UnaryOperator.identity());
    }

    DirectGraph openDirect(Console console, UnaryOperator<GraphOptions> options) {
        if (announce(console) instanceof Place.Direct direct) {
            return DirectGraph.open(direct, Sender.of(actor), options);
        }
        throw needsStorage();
    }

    /** Resolves the target, and says on standard error what it is, both only once. */
    Place announce(Console console) {
        if (resolved == null) {
            resolved = place();
            console.note("target: " + resolved);
        }
        return resolved;
    }

    boolean isServed(Console console) {
        return announce(console) instanceof Place.Served;
    }

    /** Returns if the graph is in a local folder, or the user agrees. */
    void confirm(Console console, String deed) throws IOException {
        Place place = announce(console);
        if (yes || (place instanceof Place.Direct direct && direct.root() instanceof Root.Folder)) {
            return;
        }
        if (!console.canAsk()) {
            throw new Misuse("this would %s at %s; with no terminal to ask on, it needs --yes".formatted(deed, place));
        }
        if (!console.ask("This will %s at %s. Go on?".formatted(deed, place))) {
            throw GraphException.invalidInput("not confirmed, so nothing was changed");
        }
    }

    void refuseOnServer(List<String> options) {
        refuse(options, Place.Served.class, "%s does not apply to a server here");
    }

    void refuseOnStorage(List<String> options) {
        refuse(options, Place.Direct.class, "%s applies only to a server");
    }

    Misuse needsStorage() {
        return new Misuse("'%s' needs the storage itself, not a server".formatted(command.qualifiedName()));
    }

    static String graphOf(Place place) {
        if (place.graph() == null) {
            throw new Misuse("name a graph with --graph; `omnigraph graphs list` shows them");
        }
        return place.graph();
    }

    private void refuse(List<String> options, Class<? extends Place> kind, String advice) {
        for (String option : options) {
            if (command.commandLine().getParseResult().hasMatchedOption(option)
                    && kind.isInstance(resolved == null ? place() : resolved)) {
                throw new Misuse(advice.formatted(option));
            }
        }
    }
}
