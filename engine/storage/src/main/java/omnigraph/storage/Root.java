package omnigraph.storage;

import java.net.URI;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.cloud.Bucket;
import omnigraph.storage.cloud.Provider;
import omnigraph.storage.store.Keys;
import omnigraph.storage.store.ObjectStore;

/** Where a graph or a cluster is stored. Making one does no I/O, and its text holds no secret. */
public sealed interface Root {
    static Root of(Path folder) {
        return new Folder(folder);
    }

    /** A path, or a {@code file://}, {@code s3://} or {@code az://} URI, with this process's cloud settings. */
    static Root parse(String text) {
        return parse(text, System.getenv());
    }

    /** {@code environment} holds the cloud settings, under the names of their environment variables. */
    static Root parse(String text, Map<String, String> environment) {
        Matcher uri = Pattern.compile("(?s)([A-Za-z][A-Za-z0-9+.-]*)://([^/]*)/?(.*?)/?")
                .matcher(text);
        try {
            if (!uri.matches()) {
                return new Folder(Path.of(text));
            }
            if (uri.group(2).contains("@") || text.contains("?")) {
                // Either may hold a secret, so the text is not repeated.
                throw GraphException.invalidInput("a storage root takes neither a user nor a query");
            }
            String scheme = uri.group(1).toLowerCase(Locale.ROOT);
            return scheme.equals("file")
                    ? new Folder(Path.of(URI.create(text)))
                    : new Cloud(Bucket.of(Provider.of(scheme), uri.group(2), environment), uri.group(3));
        } catch (IllegalArgumentException e) {
            throw GraphException.invalidInput("%s is not a storage root: %s".formatted(text, e.getMessage()));
        }
    }

    /** The root at a relative path beneath this one, such as {@code graphs/fleet}. */
    Root child(String name);

    /** Cheap: all handles on a bucket share its connections. */
    ObjectStore objects();

    record Folder(Path path) implements Root {
        @Override
        public Root child(String name) {
            return new Folder(path.resolve(name));
        }

        @Override
        public ObjectStore objects() {
            return ObjectStore.local(path);
        }

        @Override
        public String toString() {
            return path.toString();
        }
    }

    /** {@code prefix} is empty or a key: it has no slash at either end. */
    record Cloud(Bucket bucket, String prefix) implements Root {
        public Cloud {
            if (!prefix.isEmpty()) {
                Keys.check(prefix);
            }
        }

        @Override
        public Root child(String name) {
            return new Cloud(bucket, folder() + name);
        }

        @Override
        public ObjectStore objects() {
            return bucket.objects(folder());
        }

        /** What the bucket's keys of this root start with. */
        public String folder() {
            return prefix.isEmpty() ? "" : prefix + "/";
        }

        @Override
        public String toString() {
            return prefix.isEmpty() ? bucket.toString() : bucket + "/" + prefix;
        }
    }
}
