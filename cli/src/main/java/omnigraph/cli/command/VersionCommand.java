package omnigraph.cli.command;

import java.io.IOException;
import omnigraph.cli.output.Console;
import omnigraph.dataplane.Release;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;

@Command(
        name = "version",
        description = "Show the release, and the contract, language and format that it speaks.",
        footer = "  omnigraph version --json")
public final class VersionCommand extends ReportingCommand implements IVersionProvider {
    private static final String GQ_LANGUAGE = "2";

    @Override
    public String[] getVersion() {
        return new String[] {
            "omnigraph " + Release.version(),
            "HTTP contract %s, GQ %s, storage format %s"
                    .formatted(Release.HTTP_CONTRACT, GQ_LANGUAGE, Release.STORAGE_FORMAT)
        };
    }

    @Override
    int run(Console console) throws IOException {
        console.result(
                body -> {
                    body.writeStringField("version", Release.version());
                    body.writeStringField("http_contract", Release.HTTP_CONTRACT);
                    body.writeStringField("gq_language", GQ_LANGUAGE);
                    body.writeObjectFieldStart("internal_schema");
                    body.writeNumberField("writes", Release.STORAGE_FORMAT);
                    body.writeArrayFieldStart("serves");
                    body.writeNumber(Release.STORAGE_FORMAT);
                    body.writeEndArray();
                    body.writeEndObject();
                },
                String.join("\n", getVersion()));
        return ExitCode.OK;
    }
}
