package omnigraph.graph.embed;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import omnigraph.compiler.catalog.Annotation;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.ValueType;
import org.jspecify.annotations.Nullable;

/** A vector that has {@code @embed}, and its source, by their positions in a row. */
public record EmbeddedProperty(EntityType type, int vectorAt, int sourceAt) {

    public static List<EmbeddedProperty> of(EntityType type) {
        List<EmbeddedProperty> all = new ArrayList<>();
        for (Property property : type.properties()) {
            String source = Annotation.argumentOf(property.annotations(), Annotation.EMBED);
            if (source != null) {
                all.add(new EmbeddedProperty(
                        type, type.position(property), type.position(Objects.requireNonNull(type.column(source)))));
            }
        }
        return all;
    }

    /** Null for a null or blank source, which has no vector: providers refuse it. */
    public static @Nullable String textOf(@Nullable Object source) {
        return source instanceof String text && !text.isBlank() ? text : null;
    }

    static int dimension(Property vector) {
        return ((ValueType.VectorOf) vector.type()).dimension();
    }

    public Property vector() {
        return type.columns().get(vectorAt);
    }

    public Property source() {
        return type.columns().get(sourceAt);
    }

    /** The vector of each text. Waits for the provider. */
    public List<float[]> embed(List<String> texts, Embedder embedder) {
        if (!texts.isEmpty()) {
            embedder.checkServes(type, vector());
        }
        return embedder.embed(texts, dimension(vector()), Purpose.DOCUMENT);
    }
}
