package omnigraph.cli.command;

import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import omnigraph.async.wire.Wire;
import omnigraph.cli.output.Console;
import omnigraph.cli.output.StandardOutput;
import omnigraph.cli.output.WholeFile;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.mcp.Guide;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "skill",
        description = "Show or install the guide for agents.",
        subcommands = {SkillCommand.Show.class, SkillCommand.Export.class},
        footerHeading = "%nExamples:%n",
        footer = {"  omnigraph skill show", "  omnigraph skill export skills/omnigraph"})
@SuppressWarnings("NullAway.Init")
public final class SkillCommand {
    private static final List<Guide> PAGES = List.of(Guide.values());

    private SkillCommand() {}

    @Command(name = "show", description = "Print a page of the guide.", footer = "  omnigraph skill show queries.md")
    static final class Show extends Subcommand {
        @Parameters(arity = "0..1", paramLabel = "PATH", description = "Default: SKILL.md, which lists the others.")
        String path = Guide.INDEX.fileName();

        @Override
        int run(Console console) throws IOException {
            Guide page = PAGES.stream()
                    .filter(each -> each.fileName().equals(path) || each.topic().equals(path))
                    .findFirst()
                    .orElseThrow(() -> new GraphException(
                            ErrorCode.NOT_FOUND,
                            "the guide has no page '%s'; it has %s"
                                    .formatted(
                                            path,
                                            PAGES.stream().map(Guide::fileName).collect(joining(", ")))));
            new StandardOutput().write(page.bytes());
            return ExitCode.OK;
        }
    }

    @Command(
            name = "export",
            description = "Write the guide into a folder, as an agent skill.",
            footer = "  omnigraph skill export skills/omnigraph --force")
    static final class Export extends ReportingCommand {
        @Parameters(paramLabel = "DIR", description = "Created if it is missing.")
        Path folder;

        @Option(names = "--force", description = "Replace pages that are there already.")
        boolean force;

        @Override
        int run(Console console) throws IOException {
            List<String> names = PAGES.stream().map(Guide::fileName).toList();
            for (String name : names) {
                if (!force && Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                    throw new GraphException(
                            ErrorCode.ALREADY_EXISTS, folder.resolve(name) + " exists; --force replaces it");
                }
            }
            Files.createDirectories(folder);
            for (Guide page : PAGES) {
                WholeFile.write(new ByteArrayInputStream(page.bytes()), folder.resolve(page.fileName()));
            }
            console.receipt(
                    json -> {
                        json.writeStringField("directory", folder.toString());
                        Wire.writeTexts(json, "files", names);
                    },
                    "wrote %s to %s".formatted(Console.count(names.size(), "page"), folder));
            return ExitCode.OK;
        }
    }
}
