package omnigraph.cli.place;

import java.nio.file.Path;
import omnigraph.cli.Environment;
import omnigraph.cli.http.Endpoint;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.Root;
import org.jspecify.annotations.Nullable;

/** The one place where a target is looked up. */
public final class Targets {
    private static final String TOKEN_VARIABLE = "OMNIGRAPH_BEARER_TOKEN";

    private Targets() {}

    /** Throws if the text is not a target. */
    public static Place resolve(String target, @Nullable String graph) {
        return isUrl(target)
                ? new Place.Served(Endpoint.of(target, () -> Environment.get(TOKEN_VARIABLE)), graph)
                : new Place.Direct(root(target), graph);
    }

    public static boolean isUrl(String text) {
        return text.matches("(?si)https?://.*");
    }

    /** A path, or a {@code file://}, {@code s3://} or {@code az://} URI. */
    public static Root root(String text) {
        if (text.isEmpty()) {
            throw GraphException.invalidInput("the path is empty");
        }
        Root root = Root.parse(text, Environment.all());
        return root instanceof Root.Folder(Path path) ? Root.of(path.toAbsolutePath()) : root;
    }
}
