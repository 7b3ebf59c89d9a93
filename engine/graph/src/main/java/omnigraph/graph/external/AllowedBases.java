package omnigraph.graph.external;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.error.GraphException;

/** The places outside the graph that a request may name. Immutable. */
public final class AllowedBases {
    public static final AllowedBases NONE = new AllowedBases(List.of());
    public static final int MAX_URI_CHARS = 8192;

    private final List<Location> bases;

    private AllowedBases(List<Location> bases) {
        this.bases = bases;
    }

    /** Each is a {@code file://}, {@code http://} or {@code https://} URI, and none lies within another. */
    public static AllowedBases of(List<String> uris) {
        List<Location> bases = new ArrayList<>();
        for (String uri : uris) {
            Location base = parse(uri, "allowed base " + (bases.size() + 1));
            for (Location earlier : bases) {
                if (base.isWithin(earlier) || earlier.isWithin(base)) {
                    throw GraphException.invalidInput("the allowed bases %s and %s overlap".formatted(earlier, base));
                }
            }
            bases.add(base);
        }
        return new AllowedBases(List.copyOf(bases));
    }

    /** Fails if any is a {@code file://} base: a server's callers must not read its disk. */
    public void checkServable() {
        for (Location base : fileBases()) {
            throw GraphException.invalidInput(
                    "a server cannot allow %s, since its callers could then read its files; send them to /load/csv"
                            .formatted(base));
        }
    }

    /** Fails if any holds the graph's own folder or lies in it, by whatever links. */
    public void checkApartFrom(String storage) {
        for (Location base : fileBases()) {
            Path folder = FileSource.resolved(base.path());
            Path own = FileSource.resolved(Path.of(storage).toAbsolutePath());
            if (folder.startsWith(own) || own.startsWith(folder)) {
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
     * @param idle how long a remote source may keep silent
     */
    public InputStream open(String uri, long maxBytes, Duration idle) {
        Location source = parse(uri, "the source");
        Location base = baseOf(source);
        try {
            Content content = switch (source.scheme()) {
                case FILE -> FileSource.open(source, base);
                case HTTP, HTTPS -> HttpSource.open(source, idle);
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
            }
        } catch (IOException e) {
            throw SourceStream.unreadable(source, e);
        }
        return source.toString();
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
