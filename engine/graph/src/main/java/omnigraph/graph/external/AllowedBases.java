package omnigraph.graph.external;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.Root;
import omnigraph.storage.cloud.ForeignObject;

/** The places outside the graph that a request may name. Immutable. */
public final class AllowedBases {
    public static final AllowedBases NONE = new AllowedBases(List.of(), Map.of());
    public static final int MAX_URI_CHARS = 8192;

    private final List<Location> bases;
    private final Map<String, String> cloudSettings;

    private AllowedBases(List<Location> bases, Map<String, String> cloudSettings) {
        this.cloudSettings = cloudSettings;
        this.bases = bases;
    }

    /** Each is a file, HTTP, HTTPS, {@code s3://} or {@code az://} URI, and none lies within another. */
    public static AllowedBases of(List<String> uris) {
        return of(uris, System.getenv());
    }

    /** The same, with the settings of {@link Root#parse(String, Map)} for object stores. */
    public static AllowedBases of(List<String> uris, Map<String, String> cloudSettings) {
        List<Location> bases = new ArrayList<>();
        for (String uri : uris) {
            Location base = parse(uri, "allowed base " + (bases.size() + 1));
            for (Location earlier : bases) {
                if (base.overlaps(earlier)) {
                    throw GraphException.invalidInput("the allowed bases %s and %s overlap".formatted(earlier, base));
                }
            }
            bases.add(base);
        }
        return new AllowedBases(List.copyOf(bases), Map.copyOf(cloudSettings));
    }

    /** Fails if any is a {@code file://} base: a server's callers must not read its disk. */
    public void checkServable() {
        for (Location base : fileBases()) {
            throw GraphException.invalidInput(
                    "a server cannot allow %s, since its callers could then read its files; send them to /load/csv"
                            .formatted(base));
        }
    }

    /** Fails if any holds the graph's own root or lies in it, by whatever links. */
    public void checkApartFrom(String storage) {
        for (Location base : bases) {
            if (overlaps(base, Root.parse(storage, Map.of()))) {
                throw GraphException.invalidInput(
                        "the allowed base %s overlaps the graph's storage at %s; allow a folder beside it"
                                .formatted(base, storage));
            }
        }
    }

    /**
     * The bytes at a URI, which the caller closes. A URI that is not allowed is invalid input. One that cannot be read
     * to its end fails with {@code EXTERNAL_SOURCE_FAILED}, here or in a read.
     *
     * @param idle how long an HTTP source may keep silent
     */
    public InputStream open(String uri, long maxBytes, Duration idle) {
        Location source = parse(uri, "the source");
        Location base = baseOf(source);
        try {
            Content content = switch (source.scheme()) {
                case FILE -> FileSource.open(source, base);
                case HTTP, HTTPS -> HttpSource.open(source, idle);
                case S3, AZ -> {
                    ForeignObject object = source.object(cloudSettings);
                    yield new Content(object.open(), object.size());
                }
            };
            return SourceStream.of(source, content, maxBytes);
        } catch (IOException e) {
            throw SourceStream.unreadable(source, e);
        }
    }

    boolean isEmpty() {
        return bases.isEmpty();
    }

    void check(String uri) {
        baseOf(Location.parse(uri));
    }

    /** Fails as {@link #open} would at its start, but fetches no bytes if it can help it. Gives the URI's normal form. */
    String probe(String uri, Duration idle) {
        Location source = parse(uri, "the source");
        Location base = baseOf(source);
        try {
            switch (source.scheme()) {
                case FILE -> FileSource.open(source, base).bytes().close();
                case HTTP, HTTPS -> HttpSource.probe(source, idle);
                case S3, AZ -> source.object(cloudSettings);
            }
        } catch (IOException e) {
            throw SourceStream.unreadable(source, e);
        }
        return source.toString();
    }

    private static boolean overlaps(Location base, Root storage) {
        return switch (storage) {
            case Root.Cloud cloud -> base.overlaps(Location.of(cloud));
            case Root.Folder(Path path)
            when base.scheme() == Location.Scheme.FILE -> {
                Path folder = FileSource.resolved(base.path());
                Path own = FileSource.resolved(path.toAbsolutePath());
                yield folder.startsWith(own) || own.startsWith(folder);
            }
            case Root.Folder _ -> false;
        };
    }

    private Location baseOf(Location source) {
        return bases.stream().filter(source::isWithin).findFirst().orElseThrow(() -> notAllowed(source));
    }

    private GraphException notAllowed(Location source) {
        return GraphException.invalidInput(
                (bases.isEmpty() ? "this graph allows no external sources, so not %s" : "%s is under no allowed base")
                                .formatted(source)
                        + "; allow one with --allow-base or in cluster.yaml, or send the data with `omnigraph load`");
    }

    private List<Location> fileBases() {
        return bases.stream()
                .filter(base -> base.scheme() == Location.Scheme.FILE)
                .toList();
    }

    private static Location parse(String uri, String place) {
        try {
            return Location.parse(uri);
        } catch (GraphException failure) {
            throw failure.at(place);
        }
    }
}
