package omnigraph.cli.command;

import omnigraph.cli.place.Targets;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.Root;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the place of a graph or a cluster: a path, or a {@code file://}, {@code s3://} or {@code az://} URI. */
final class GraphPath implements ITypeConverter<Root> {
    @Override
    public Root convert(String text) {
        if (Targets.isUrl(text)) {
            throw new TypeConversionException("this needs the graph's storage, not a server");
        }
        try {
            return Targets.root(text);
        } catch (GraphException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }
}
