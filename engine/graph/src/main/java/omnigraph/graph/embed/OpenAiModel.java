package omnigraph.graph.embed;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** OpenAI's {@code /embeddings}, which many other servers answer too. */
record OpenAiModel(String model, Endpoint endpoint) implements Model {

    record Answer(@Nullable List<@Nullable Item> data) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Item(@Nullable Integer index, float @Nullable [] embedding) {}

    @Override
    public List<float[]> embed(List<String> texts, int dimension, Purpose purpose) {
        Map<String, ?> request = Map.of("model", model, "input", texts, "dimensions", dimension);
        List<@Nullable Item> items =
                endpoint.post("/embeddings", request, texts.size(), dimension, purpose, Answer.class, Answer::data);
        float[][] vectors = new float[items.size()][];
        for (Item item : items) {
            if (item == null || item.embedding == null) {
                throw Embedder.failure("answered with an item that has no embedding");
            }
            // The items may come in any order, so only a lone one can do without its index.
            int index = item.index != null ? item.index : items.size() == 1 ? 0 : -1;
            if (index < 0 || index >= vectors.length || vectors[index] != null) {
                throw Embedder.failure("did not number its vectors from 0 to " + (vectors.length - 1));
            }
            vectors[index] = item.embedding;
        }
        return Arrays.asList(vectors);
    }
}
