package omnigraph.cli.command;

import java.io.IOException;
import java.util.StringJoiner;
import omnigraph.async.maintain.MaintenanceOperations;
import omnigraph.async.wire.Wire;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.Printable;
import omnigraph.graph.maintain.RepairResult;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "repair",
        description = "Check every file and Blob of every retained commit against its checksum.",
        footer = "  omnigraph repair --target modes.omni")
@SuppressWarnings("NullAway.Init")
public final class RepairCommand extends ReportingCommand {
    private static final int DAMAGED = 1;

    @Mixin
    TargetOption target;

    @Option(names = "--confirm", description = "Also rebuild the derived files that are missing or wrong.")
    boolean confirm;

    @Override
    int run(Console console) throws IOException {
        try (var graph = target.openDirect(console)) {
            RepairResult result = new MaintenanceOperations(graph.host())
                    .repair(target.actor, confirm)
                    .await()
                    .indefinitely();
            console.result(report(result), describe(result));
            return result.damage().isEmpty() ? ExitCode.OK : DAMAGED;
        }
    }

    private static Wire report(RepairResult result) {
        return json -> {
            json.writeBooleanField("ok", result.damage().isEmpty());
            json.writeBooleanField("complete", result.isComplete());
            json.writeNumberField("data_files", result.dataFiles());
            json.writeNumberField("blobs", result.blobs());
            Wire.writeTexts(json, "damage", result.damage());
            json.writeNumberField("stale_key_trees", result.staleKeyTrees());
            json.writeNumberField("damaged_indexes", result.damagedIndexes());
            json.writeBooleanField("rebuilt", result.rebuilt());
        };
    }

    private static String describe(RepairResult result) {
        StringJoiner lines = new StringJoiner("\n");
        result.damage().forEach(fault -> lines.add(Printable.line(fault)));
        lines.add("checked %s and %s: %s"
                .formatted(
                        Console.count(result.dataFiles(), "data file"),
                        Console.count(result.blobs(), "Blob"),
                        result.damage().isEmpty() ? "no damage" : "restore the files above from a backup"));
        if (!result.isComplete()) {
            lines.add("that damage may hide more; check again once it is mended");
        }
        String verb = result.rebuilt() ? "rebuilt " : "--confirm would rebuild ";
        if (result.staleKeyTrees() > 0) {
            lines.add(verb + Console.count(result.staleKeyTrees(), "key tree"));
        }
        if (result.damagedIndexes() > 0) {
            lines.add(verb + Console.count(result.damagedIndexes(), "index file"));
        }
        return lines.toString();
    }
}
