package omnigraph.graph;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.load.LoadResult;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.Digest;
import omnigraph.graph.write.Repeatable;
import org.jspecify.annotations.Nullable;

/** What makes two loads the same: their settings, and every byte of their input, hashed as it passes. */
final class LoadContent implements Repeatable<LoadResult> {
    private final List<String> settings;
    private final HashingInputStream input;
    private @Nullable String hash;

    LoadContent(List<String> settings, InputStream source) {
        this.settings = settings;
        this.input = new HashingInputStream(Hashing.sha256(), source);
    }

    InputStream input() {
        return input;
    }

    @Override
    public void describe(Digest content) {
        if (hash == null) {
            try {
                // A repeat is not parsed, so all of it may still be unread.
                input.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                throw new GraphException(ErrorCode.INVALID_INPUT, "cannot read the input: " + e.getMessage(), e);
            }
            hash = input.hash().toString();
        }
        content.add("load").add(settings).add(hash);
    }

    @Override
    public boolean keepsToItsBranch() {
        return true;
    }

    @Override
    public List<?> facts(LoadResult result) {
        return List.of(flat(result.nodes()), flat(result.edges()), result.skippedEmbeddings());
    }

    @Override
    public LoadResult recall(List<?> facts, @Nullable Commit commit) {
        return new LoadResult(counts(facts.get(0)), counts(facts.get(1)), (Boolean) facts.get(2), commit);
    }

    private static List<?> flat(SortedMap<String, Long> counts) {
        return counts.entrySet().stream()
                .map(count -> List.of(count.getKey(), count.getValue()))
                .toList();
    }

    private static SortedMap<String, Long> counts(Object flat) {
        SortedMap<String, Long> counts = new TreeMap<>();
        for (Object count : (List<?>) flat) {
            counts.put((String) ((List<?>) count).getFirst(), (Long) ((List<?>) count).getLast());
        }
        return counts;
    }
}
