package omnigraph.cli.command;

import omnigraph.graph.write.WriteMode;
import picocli.CommandLine.Option;

/** How this process orders its writes. */
final class WriteModeOption {
    @Option(
            names = "--write-mode",
            paramLabel = "MODE",
            defaultValue = "${env:OMNIGRAPH_WRITE_MODE:-queued}",
            description = "queued (the default), single or optimistic.")
    WriteMode value = WriteMode.QUEUED;
}
