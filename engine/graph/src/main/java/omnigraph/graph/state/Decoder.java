package omnigraph.graph.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import it.unimi.dsi.fastutil.io.FastByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import omnigraph.compiler.catalog.Identities;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.state.Event.Schema;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.table.Change;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Encoder} wrote. Storage has checked the bytes' checksum and format version. */
final class Decoder {
    private final DataInputStream in;

    private Decoder(byte[] bytes) {
        in = new DataInputStream(new FastByteArrayInputStream(bytes));
    }

    static List<Event> entry(byte[] bytes) {
        return bytes.length == 0 ? List.of() : decode(bytes, decoder -> decoder.list(Decoder::event));
    }

    static <T> T decode(byte[] bytes, Part<T> part) {
        try {
            return part.read(new Decoder(bytes));
        } catch (IOException malformed) {
            throw new GraphException(ErrorCode.CORRUPT, "a record of the graph's history is malformed", malformed);
        }
    }

    private Event event() throws IOException {
        return switch (in.readByte()) {
            case Tags.COMMITTED -> committed();
            case Tags.FORKED -> new Event.Forked(line());
            case Tags.BRANCH_DELETED -> new Event.BranchDeleted(text());
            case Tags.DROPPED -> new Event.Dropped(commit(), text());
            case Tags.FOLDED -> new Event.Folded(anchor());
            case Tags.RECEIPT -> receipt();
            case Tags.RECLAIMED -> new Event.Reclaimed(checkpoint());
            case Tags.DEPLOYED -> new Event.Deployed(text());
            case Tags.EXPIRED -> new Event.Expired(number());
            case Tags.CHECKPOINTED -> new Event.Checkpointed(checkpoint());
            default -> throw new IOException("unknown kind of event");
        };
    }

    Event.Committed committed() throws IOException {
        return new Event.Committed(
                commit(),
                optional(Decoder::schema),
                list(Decoder::tableChange),
                optional(_ -> new Event.Merge(position(), map(Decoder::text, Decoder::number))));
    }

    Line line() throws IOException {
        return new Line(text(), text(), kind(), text(), optional(Decoder::commit), optional(Decoder::text), number());
    }

    Branch branch() throws IOException {
        return new Branch(text(), text(), commit());
    }

    Ledger.Junction junction() throws IOException {
        return new Ledger.Junction(number(), position());
    }

    Anchor anchor() throws IOException {
        return new Anchor(
                commit(),
                schema(),
                list(_ -> new Anchor.Stored(
                        in.readInt(),
                        optional(Decoder::version),
                        list(Decoder::change),
                        new Anchor.Progress(number(), number()))));
    }

    long number() throws IOException {
        return in.readLong();
    }

    Checkpoint checkpoint() throws IOException {
        return new Checkpoint(
                number(),
                number(),
                new Epochs(number(), number()),
                text(),
                list(_ -> new Receipts.Run(text(), number(), number())));
    }

    Receipt receipt() throws IOException {
        return new Receipt(text(), text(), in.readLong(), optional(Decoder::commit), values());
    }

    private List<Object> values() throws IOException {
        return list(_ -> Objects.requireNonNull(value()));
    }

    Commit commit() throws IOException {
        return new Commit(
                text(),
                text(),
                text(),
                number(),
                optional(Decoder::text),
                optional(Decoder::text),
                optional(Decoder::text),
                number(),
                kind(),
                optional(Decoder::text));
    }

    private Position position() throws IOException {
        return new Position(text(), number());
    }

    private Commit.Kind kind() throws IOException {
        return switch (in.readByte()) {
            case Tags.PUBLISHED -> Commit.Kind.PUBLISHED;
            case Tags.UNPUBLISHED -> Commit.Kind.UNPUBLISHED;
            case Tags.UNATTACHED -> Commit.Kind.UNATTACHED;
            default -> throw new IOException("unknown kind of commit");
        };
    }

    Schema schema() throws IOException {
        String source = text();
        Identities identities = new Identities(
                map(Decoder::text, _ -> in.readInt()),
                map(_ -> in.readInt(), _ -> list(_ -> in.readInt())),
                in.readInt());
        return Schema.of(source, identities);
    }

    private TableChange tableChange() throws IOException {
        int table = in.readInt();
        return switch (in.readByte()) {
            case Tags.ROWS -> new TableChange.Rows(table, list(Decoder::change));
            case Tags.REWRITTEN -> new TableChange.Rewritten(table, optional(Decoder::version), list(Decoder::change));
            default -> throw new IOException("unknown kind of table change");
        };
    }

    private TableVersion version() throws IOException {
        return TableVersion.readFrom(in);
    }

    private Change change() throws IOException {
        Change.Kind kind = switch (in.readByte()) {
            case Tags.INSERT -> Change.Kind.INSERT;
            case Tags.REPLACE -> Change.Kind.REPLACE;
            case Tags.DELETE -> Change.Kind.DELETE;
            default -> throw new IOException("unknown kind of row change");
        };
        @Nullable Object[] row = new Object[in.readInt()];
        for (int i = 0; i < row.length; i++) {
            row[i] = value();
        }
        return new Change(kind, row);
    }

    private @Nullable Object value() throws IOException {
        return switch (in.readByte()) {
            case Tags.NULL -> null;
            case Tags.FALSE -> false;
            case Tags.TRUE -> true;
            case Tags.TEXT -> text();
            case Tags.INTEGER -> in.readLong();
            case Tags.FLOAT -> in.readDouble();
            case Tags.LIST -> values();
            case Tags.VECTOR -> vector();
            case Tags.MANAGED_BLOB ->
                new BlobValue.Managed(text(), in.readLong(), in.readLong(), text(), optional(Decoder::text));
            case Tags.EXTERNAL_BLOB -> new BlobValue.External(text());
            default -> throw new IOException("unknown kind of value");
        };
    }

    private float[] vector() throws IOException {
        float[] vector = new float[in.readInt()];
        for (int i = 0; i < vector.length; i++) {
            vector[i] = in.readFloat();
        }
        return vector;
    }

    String text() throws IOException {
        byte[] utf8 = new byte[in.readInt()];
        in.readFully(utf8);
        return new String(utf8, UTF_8);
    }

    private <T> @Nullable T optional(Part<T> part) throws IOException {
        return in.readBoolean() ? part.read(this) : null;
    }

    private <T> List<T> list(Part<T> part) throws IOException {
        int size = in.readInt();
        List<T> values = new ArrayList<>(size);
        while (values.size() < size) {
            values.add(part.read(this));
        }
        return Collections.unmodifiableList(values);
    }

    private <K, V> Map<K, V> map(Part<K> key, Part<V> value) throws IOException {
        return list(_ -> Map.entry(key.read(this), value.read(this))).stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    interface Part<T> {
        T read(Decoder decoder) throws IOException;
    }
}
