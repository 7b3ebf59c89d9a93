package omnigraph.cli.command;

import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Takes {@code --graph} from a command that is about a whole cluster or server. */
final class WithoutGraph implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
        OptionSpec graph = command.findOption("--graph");
        return graph == null ? command : command.remove(graph);
    }
}
