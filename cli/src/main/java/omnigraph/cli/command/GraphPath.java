package omnigraph.cli.command;

import java.net.URI;
import java.nio.file.Path;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the place of a graph: a path or a {@code file://} URI. */
final class GraphPath implements ITypeConverter<Path> {
    @Override
    public Path convert(String text) {
        if (text.isEmpty()) {
            throw new TypeConversionException("the path is empty");
        }
        if (text.startsWith("file://")) {
            return Path.of(URI.create(text)).normalize();
        }
        if (text.matches("(?s)[A-Za-z][A-Za-z0-9+.-]*://.*")) {
            throw new TypeConversionException(
                    "servers and object stores are not in this release; give the path of a local graph, or use the server's HTTP API");
        }
        return Path.of(text).toAbsolutePath();
    }
}
