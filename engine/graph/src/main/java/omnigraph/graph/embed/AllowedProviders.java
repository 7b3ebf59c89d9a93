package omnigraph.graph.embed;

import com.google.common.base.Splitter;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import omnigraph.compiler.error.GraphException;
import org.jspecify.annotations.Nullable;

/**
 * Which profiles a server will call. Whoever may deploy writes the profiles, and could otherwise have any variable of the
 * server sent to a URL of their own, or have the server post to any host that it can reach.
 */
final class AllowedProviders {
    static final String VARIABLE = Embedders.PREFIX + "ALLOW";
    private static final Pattern KEYED = Pattern.compile("([A-Za-z_]\\w*)=(.*)");

    private record Entry(@Nullable String keyVariable, String baseUrl) {
        @Override
        public String toString() {
            return keyVariable == null ? baseUrl : keyVariable + "=" + baseUrl;
        }
    }

    private final Set<Entry> entries = new HashSet<>();

    private AllowedProviders() {}

    /** Entries are separated by commas. Each is {@code VARIABLE=URL}, or a URL that is called with no key. */
    static AllowedProviders parse(@Nullable String text) {
        var allowed = new AllowedProviders();
        for (String entry : Splitter.on(',').trimResults().omitEmptyStrings().split(Objects.toString(text, ""))) {
            Matcher keyed = KEYED.matcher(entry);
            try {
                allowed.entries.add(
                        keyed.matches()
                                ? new Entry(keyed.group(1), Provider.checkedUrl(keyed.group(2)))
                                : new Entry(null, Provider.checkedUrl(entry)));
            } catch (GraphException failure) {
                throw failure.at(VARIABLE);
            }
        }
        return allowed;
    }

    /** The answer does not depend on which variables are set, so it tells nothing of them. */
    void check(Provider provider, @Nullable String keyVariable) {
        var wanted = new Entry(keyVariable, provider.baseUrl());
        if (!entries.contains(wanted) && !(provider.isHosted() && suits(provider.kind(), keyVariable))) {
            throw GraphException.invalidInput("the server's %s does not list %s".formatted(VARIABLE, wanted));
        }
    }

    /** Even a vendor gets only a variable that is named for the purpose, and that no entry ties to another place. */
    private boolean suits(Provider.Kind kind, @Nullable String keyVariable) {
        return keyVariable == null
                || ((keyVariable.equals(kind.keyVariable) || keyVariable.startsWith("EMBED"))
                        && entries.stream().noneMatch(entry -> keyVariable.equals(entry.keyVariable)));
    }
}
