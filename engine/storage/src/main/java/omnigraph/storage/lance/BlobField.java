package omnigraph.storage.lance;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.Scalar;
import org.jspecify.annotations.Nullable;

/** The fields of the struct that holds a Blob's descriptor, in their stored order. */
enum BlobField {
    OBJECT(Scalar.STRING),
    OFFSET(Scalar.U64),
    LENGTH(Scalar.U64),
    SHA256(Scalar.STRING),
    MEDIA_TYPE(Scalar.STRING),
    URI(Scalar.STRING);

    static final List<BlobField> ALL = List.of(values());

    private final Scalar type;

    BlobField(Scalar type) {
        this.type = type;
    }

    static BlobValue assemble(Function<BlobField, @Nullable Object> fields) {
        return fields.apply(URI) instanceof String uri
                ? new BlobValue.External(uri)
                : new BlobValue.Managed(
                        (String) requireNonNull(fields.apply(OBJECT)),
                        (Long) requireNonNull(fields.apply(OFFSET)),
                        (Long) requireNonNull(fields.apply(LENGTH)),
                        (String) requireNonNull(fields.apply(SHA256)),
                        (String) fields.apply(MEDIA_TYPE));
    }

    Scalar type() {
        return type;
    }

    int position() {
        return ALL.indexOf(this);
    }

    String fieldName() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Nullable
    Object of(@Nullable BlobValue blob) {
        return switch (blob) {
            case null -> null;
            case BlobValue.Inline _ -> throw new IllegalArgumentException("a Blob is stored before its row is");
            case BlobValue.External external -> this == URI ? external.uri() : null;
            case BlobValue.Managed managed ->
                switch (this) {
                    case OBJECT -> managed.object();
                    case OFFSET -> managed.offset();
                    case LENGTH -> managed.length();
                    case SHA256 -> managed.sha256();
                    case MEDIA_TYPE -> managed.mediaType();
                    case URI -> null;
                };
        };
    }
}
