package omnigraph.graph;

import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.error.GraphException;
import omnigraph.graph.embed.TextVectors;
import omnigraph.graph.state.Commit;
import omnigraph.graph.write.Digest;
import omnigraph.graph.write.Repeatable;
import omnigraph.graph.write.TransactionResult;
import org.jspecify.annotations.Nullable;

/** The mutations of one commit as their caller gave them, the time that {@code now()} has in all, and their texts' vectors. */
record MutationBatch(List<QueryRequest> requests, long nowMillis, TextVectors vectors)
        implements Repeatable<TransactionResult> {
    static final int MAX_MUTATIONS = 100_000;

    static MutationBatch of(List<QueryRequest> requests, GraphOptions settings) {
        checkSize(requests.size());
        return new MutationBatch(
                List.copyOf(requests),
                System.currentTimeMillis(),
                TextVectors.forWrite(settings.embedder(), settings.writeMaxBytes()));
    }

    static void checkSize(int mutations) {
        if (mutations == 0) {
            throw GraphException.invalidInput("a transaction needs at least one mutation");
        }
        if (mutations > MAX_MUTATIONS) {
            throw GraphException.limitExceeded("transaction_max_mutations", MAX_MUTATIONS, mutations);
        }
    }

    @Override
    public void describe(Digest content) {
        content.add("mutate").add(requests.size());
        String source = null;
        for (QueryRequest request : requests) {
            // Thousands of mutations often share one long text.
            content.add(request.source().equals(source) ? null : request.source());
            content.add(request.name()).add(request.params());
            source = request.source();
        }
    }

    @Override
    public boolean keepsToItsBranch() {
        return true;
    }

    @Override
    public List<?> facts(TransactionResult result) {
        List<Object> facts = new ArrayList<>();
        result.mutations().forEach(one -> facts.addAll(List.of(one.queryName(), one.nodes(), one.edges())));
        return facts;
    }

    @Override
    public TransactionResult recall(List<?> facts, @Nullable Commit commit) {
        List<TransactionResult.Affected> mutations = new ArrayList<>();
        for (var next = facts.iterator(); next.hasNext(); ) {
            mutations.add(new TransactionResult.Affected((String) next.next(), (Long) next.next(), (Long) next.next()));
        }
        return new TransactionResult(mutations, commit);
    }
}
