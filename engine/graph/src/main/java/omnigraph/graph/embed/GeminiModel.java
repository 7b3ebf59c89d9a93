package omnigraph.graph.embed;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gemini's {@code embedContent} for one text, and {@code batchEmbedContents} for several. */
record GeminiModel(String model, Endpoint endpoint) implements Model {

    record Answer(@Nullable Embedding embedding, @Nullable List<@Nullable Embedding> embeddings) {
        @Nullable
        List<@Nullable Embedding> all() {
            return embedding == null ? embeddings : List.<@Nullable Embedding>of(embedding);
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Embedding(float @Nullable [] values) {}

    @Override
    public List<float[]> embed(List<String> texts, int dimension, Purpose purpose) {
        List<Map<String, Object>> requests = texts.stream()
                .map(text -> Map.<String, Object>of(
                        "model",
                        "models/" + model,
                        "content",
                        Map.of("parts", List.of(Map.of("text", text))),
                        "taskType",
                        "RETRIEVAL_" + purpose,
                        "outputDimensionality",
                        dimension))
                .toList();
        boolean lone = texts.size() == 1;
        String path = "/models/" + model + (lone ? ":embedContent" : ":batchEmbedContents");
        Map<String, ?> request = lone ? requests.getFirst() : Map.of("requests", requests);
        return endpoint.post(path, request, texts.size(), dimension, purpose, Answer.class, Answer::all).stream()
                .map(GeminiModel::values)
                .toList();
    }

    private static float[] values(@Nullable Embedding embedding) {
        if (embedding == null || embedding.values == null) {
            throw Embedder.failure("answered with an embedding that has no values");
        }
        return embedding.values;
    }
}
