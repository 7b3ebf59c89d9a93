package omnigraph.storage.cloud;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import omnigraph.storage.store.FailureClass;
import omnigraph.storage.store.ObjectStore;

/** An S3 bucket or an Azure container, with the settings that reach it. A process has one instance of each. */
public final class Bucket {
    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9._-]{1,61}[a-z0-9]");
    private static final Map<Identity, Bucket> ALL = new ConcurrentHashMap<>();

    private record Identity(Provider provider, String name, Map<String, String> environment) {}

    private final Identity identity;
    private final Traffic traffic = new Traffic();

    private Bucket(Identity identity) {
        this.identity = identity;
    }

    public static Bucket of(Provider provider, String name, Map<String, String> environment) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("'%s' is not the name of a bucket or container".formatted(name));
        }
        return ALL.computeIfAbsent(new Identity(provider, name, Map.copyOf(environment)), Bucket::new);
    }

    public Traffic traffic() {
        return traffic;
    }

    /** The objects under a prefix that is empty or ends in a slash. */
    @SuppressWarnings("DoNotCallSuggester")
    public ObjectStore objects(String folder) {
        throw FailureClass.CONFIGURATION.failure("this build cannot reach " + this + "/" + folder, null);
    }

    @Override
    public String toString() {
        return identity.provider.scheme() + "://" + identity.name;
    }
}
