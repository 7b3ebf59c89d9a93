package omnigraph.storage.cloud;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;

/** An S3 bucket or an Azure container, with the settings that reach it. A process has one instance of each. */
public final class Bucket {
    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9._-]{1,61}[a-z0-9]");
    private static final Map<Identity, Bucket> ALL = new ConcurrentHashMap<>();

    private record Identity(Provider provider, String name, Settings settings) {}

    private final Identity identity;
    private final Traffic traffic = new Traffic();
    private @Nullable Client client;

    private Bucket(Identity identity) {
        this.identity = identity;
    }

    public static Bucket of(Provider provider, String name, Map<String, String> environment) {
        if (!isName(name)) {
            throw new IllegalArgumentException("'%s' is not the name of a bucket or container".formatted(name));
        }
        return ALL.computeIfAbsent(new Identity(provider, name, new Settings(Map.copyOf(environment))), Bucket::new);
    }

    public static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    public Provider provider() {
        return identity.provider;
    }

    public Traffic traffic() {
        return traffic;
    }

    /** The objects under a prefix that is empty or ends in a slash. */
    public ObjectStore objects(String folder) {
        return new CloudObjectStore(client(), folder);
    }

    /** Reads the settings at its first call, so that a root can be named where it cannot be reached. */
    synchronized Client client() {
        if (client == null) {
            try {
                client = Client.of(identity.provider, identity.name, identity.settings, traffic);
            } catch (GraphException e) {
                throw e.at("cannot reach " + this);
            }
        }
        return client;
    }

    @Override
    public String toString() {
        return identity.provider.scheme() + "://" + identity.name;
    }
}
