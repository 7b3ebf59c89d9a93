package omnigraph.cli.command;

import com.google.common.math.LongMath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.stream.Stream;
import omnigraph.async.blob.BlobChange;
import omnigraph.async.wire.Branches;
import omnigraph.async.wire.Target;
import omnigraph.async.wire.Wire;
import omnigraph.cli.client.BlobFacts;
import omnigraph.cli.client.BlobStream;
import omnigraph.cli.client.BlobWrite;
import omnigraph.cli.output.Body;
import omnigraph.cli.output.Console;
import omnigraph.graph.blob.BlobSelector;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "blob",
        description = "Read and write the bytes of one Blob property.",
        subcommands = {BlobCommand.Get.class, BlobCommand.Stat.class, BlobCommand.Put.class, BlobCommand.Clear.class},
        footerHeading = "%nExamples:%n",
        footer = "  omnigraph blob get node Recording modes audio --target modes.omni --out modes.wav")
@SuppressWarnings("NullAway.Init")
public final class BlobCommand {
    private BlobCommand() {}

    abstract static class OnCell extends ReportingCommand {
        @Parameters(index = "0", paramLabel = "node|edge", description = "The kind of entity.")
        String kind;

        @Parameters(index = "1", paramLabel = "TYPE", description = "Its type.")
        String type;

        @Parameters(index = "2", paramLabel = "ID", description = "Its id.")
        String id;

        @Parameters(index = "3", paramLabel = "PROPERTY", description = "The Blob property.")
        String property;

        @Mixin
        TargetOption target;

        @Option(names = "--branch", paramLabel = "NAME", description = "Default: main.")
        @Nullable
        String branch;

        final BlobSelector cell() {
            refuseIf(!kind.equals("node") && !kind.equals("edge"), "name a Blob like this: node Film metropolis video");
            return new BlobSelector(kind, type, id, property);
        }
    }

    abstract static class Reading extends OnCell {
        @Option(names = "--snapshot", paramLabel = "COMMIT", description = "Read the value that it had at this commit.")
        @Nullable
        String snapshot;

        final Target where() {
            refuseIf(branch != null && snapshot != null, "give --branch or --snapshot, not both");
            return Target.of(branch, snapshot);
        }

        final Body report(BlobFacts facts) {
            return Body.of(json -> {
                BlobChange.writeSelector(json, cell());
                switch (facts) {
                    case BlobFacts.Managed value -> {
                        json.writeStringField("kind", "managed");
                        json.writeNumberField("size", value.size());
                        json.writeStringField("etag", value.etag());
                        json.writeStringField("sha256", value.sha256());
                        json.writeStringField("media_type", value.mediaType());
                    }
                    case BlobFacts.External(var _, String uri) -> {
                        json.writeStringField("kind", "external");
                        json.writeStringField("uri", uri);
                    }
                }
                Wire.writeField(json, "target", _ -> {
                    where().writeFields(json);
                    json.writeStringField("resolved_snapshot", facts.commit());
                });
            });
        }
    }

    abstract static class Writing extends OnCell {
        @Option(
                names = "--if-match",
                paramLabel = "ETAG",
                description = "Write only if the value has this ETag, or with * is not null; else exit with 4.")
        @Nullable
        String ifMatch;

        @Mixin
        WriterOptions writer;

        final BlobWrite write() {
            target.refuseOnServer(WriterOptions.CONDITION);
            // A shell takes the quotes off an ETag that is pasted.
            boolean isBare = ifMatch != null && !ifMatch.equals("*") && !ifMatch.contains("\"");
            return new BlobWrite(cell(), Branches.orMain(branch), isBare ? '"' + ifMatch + '"' : ifMatch);
        }
    }

    @Command(
            name = "get",
            description = "Print a Blob's bytes, or save them. A whole value is checked against its SHA-256.",
            footer = {
                "  omnigraph blob get node Recording modes audio --target modes.omni --out modes.wav",
                "  omnigraph blob get node Recording modes audio --target modes.omni --length 44 | xxd"
            })
    static final class Get extends Reading {
        @Option(names = "--offset", paramLabel = "N", description = "Skip so many bytes.")
        long offset;

        @Option(names = "--length", paramLabel = "N", description = "At most so many bytes.")
        long length = Long.MAX_VALUE;

        @Option(
                names = "--out",
                paramLabel = "FILE",
                description = "Instead of stdout. It appears only when it is whole, and a second run resumes.")
        @Nullable
        Path out;

        @Override
        int run(Console console) throws IOException {
            refuseIf(offset < 0 || length < 1, "--offset is at least 0, and --length at least 1");
            Path file = out == null || out.toString().equals("-") ? null : out;
            refuseIf(json && file == null, "--json goes with --out");
            var range = new BlobStream.Range(offset, LongMath.saturatedAdd(offset, length), null);
            BlobSelector cell = cell();
            Target where = where();
            try (var graph = target.open(console)) {
                var download = new BlobDownload(part -> graph.readBlob(where, cell, part), console);
                if (file == null) {
                    download.print(range);
                } else {
                    BlobFacts.Managed value = download.save(range, file);
                    long saved = Math.min(range.end(), value.size()) - offset;
                    console.result(report(value), Stream.of("saved %s as %s".formatted(Console.size(saved), file)));
                }
            }
            return ExitCode.OK;
        }
    }

    @Command(
            name = "stat",
            description = "Print a Blob's size, ETag, SHA-256 and media type, or the URI of an external one.",
            footer = "  omnigraph blob stat node Recording modes audio --target modes.omni")
    static final class Stat extends Reading {
        @Override
        int run(Console console) throws IOException {
            BlobSelector cell = cell();
            Target where = where();
            try (var graph = target.open(console)) {
                Body report = report(graph.describeBlob(where, cell));
                console.result(
                        report,
                        Stream.of("kind", "size", "etag", "sha256", "media_type", "uri")
                                .filter(report::has)
                                .map(key -> "%-10s  %s".formatted(key, report.text(key))));
            }
            return ExitCode.OK;
        }
    }

    @Command(
            name = "put",
            description = "Replace a Blob, as one commit. Its entity must exist.",
            footer = {
                "  omnigraph blob put node Recording modes audio --target modes.omni \\",
                "    --file modes.wav --media-type audio/wav"
            })
    static final class Put extends Writing {
        @Option(names = "--file", paramLabel = "FILE", description = "The bytes. Default: stdin.")
        String file = "-";

        @Option(names = "--media-type", paramLabel = "TYPE", description = "The Content-Type to serve it with.")
        @Nullable
        String mediaType;

        @Override
        int run(Console console) throws IOException {
            BlobWrite write = write();
            long length = InputFiles.length(file);
            try (InputStream input = InputFiles.open(file);
                    var graph = target.open(console, writer)) {
                Body receipt;
                try (InputStream bytes = console.withProgress(input, length)) {
                    receipt = graph.putBlob(write, bytes, length, mediaType);
                }
                console.receipt(
                        receipt,
                        "stored %s with ETag %s%s"
                                .formatted(
                                        Console.size(receipt.number("size")),
                                        receipt.text("etag"),
                                        Receipts.ending(receipt)));
            }
            return ExitCode.OK;
        }
    }

    @Command(
            name = "clear",
            description = "Set a Blob to null, as one commit.",
            footer = "  omnigraph blob clear node Recording modes audio --target modes.omni")
    static final class Clear extends Writing {
        @Override
        int run(Console console) {
            BlobWrite write = write();
            try (var graph = target.open(console, writer)) {
                Body receipt = graph.clearBlob(write);
                console.receipt(receipt, "cleared" + Receipts.ending(receipt));
            }
            return ExitCode.OK;
        }
    }
}
