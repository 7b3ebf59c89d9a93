package omnigraph.cli.command;

import java.nio.file.Path;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.Root;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the place of a graph or a cluster: a path, or a {@code file://}, {@code s3://} or {@code az://} URI. */
final class GraphPath implements ITypeConverter<Root> {
    @Override
    public Root convert(String text) {
        if (text.isEmpty()) {
            throw new TypeConversionException("the path is empty");
        }
        if (text.matches("(?si)https?://.*")) {
            throw new TypeConversionException(
                    "servers are not targets in this release; give the graph's storage, or use the server's HTTP API");
        }
        try {
            Root root = Root.parse(text);
            return root instanceof Root.Folder(Path path) ? Root.of(path.toAbsolutePath()) : root;
        } catch (GraphException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }
}
