package omnigraph.graph.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import it.unimi.dsi.fastutil.io.FastByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Identities;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.schema.SchemaCompiler;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.state.Event.Schema;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.table.Change;
import omnigraph.graph.table.DataFiles;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Encoder} wrote. Storage has checked the bytes' checksum and format version. */
final class Decoder {
    private final DataInputStream in;

    private Decoder(byte[] bytes) {
        in = new DataInputStream(new FastByteArrayInputStream(bytes));
    }

    static List<Event> entry(byte[] bytes) {
        return decode(bytes, decoder -> decoder.list(Decoder::event));
    }

    static Head headOf(byte[] bytes, DataFiles files) {
        return decode(bytes, decoder -> decoder.head(files));
    }

    static Checkpoint checkpointOf(byte[] bytes) {
        return decode(bytes, Decoder::checkpoint);
    }

    static Receipt receiptOf(byte[] bytes) {
        return decode(bytes, Decoder::receipt);
    }

    private static <T> T decode(byte[] bytes, Part<T> part) {
        try {
            return part.read(new Decoder(bytes));
        } catch (IOException malformed) {
            throw new GraphException(ErrorCode.CORRUPT, "a record of the graph's history is malformed", malformed);
        }
    }

    private Event event() throws IOException {
        return switch (in.readByte()) {
            case Tags.COMMITTED -> new Event.Committed(commit(), optional(Decoder::schema), list(Decoder::tableChange));
            case Tags.FOLDED ->
                new Event.Folded(text(), in.readInt(), optional(Decoder::version), in.readLong(), version());
            case Tags.RECEIPT -> receipt();
            case Tags.CHECKPOINTED -> new Event.Checkpointed(checkpoint());
            default -> throw new IOException("unknown kind of event");
        };
    }

    private Head head(DataFiles files) throws IOException {
        Commit commit = commit();
        Schema schema = schema();
        Map<Integer, EntityType> types = schema.catalog().types().stream().collect(toMap(EntityType::id, type -> type));
        Map<Integer, TableState> tables = new HashMap<>();
        while (tables.size() < types.size()) {
            EntityType type = Objects.requireNonNull(types.get(in.readInt()));
            tables.put(
                    type.id(),
                    TableState.of(type, optional(Decoder::version), files, null).append(list(Decoder::change), null));
        }
        return Head.of(commit, schema, tables, files);
    }

    private Checkpoint checkpoint() throws IOException {
        return new Checkpoint(
                in.readLong(), text(), text(), list(_ -> new Receipts.Run(text(), in.readLong(), in.readLong())));
    }

    private Receipt receipt() throws IOException {
        return new Receipt(text(), text(), in.readLong(), optional(Decoder::commit), values());
    }

    private List<Object> values() throws IOException {
        return list(_ -> Objects.requireNonNull(value()));
    }

    private Commit commit() throws IOException {
        return new Commit(
                text(), text(), in.readLong(), optional(Decoder::text), optional(Decoder::text), in.readLong());
    }

    private Schema schema() throws IOException {
        String source = text();
        Identities identities = new Identities(
                map(Decoder::text, _ -> in.readInt()),
                map(_ -> in.readInt(), _ -> list(_ -> in.readInt())),
                in.readInt());
        return new Schema(SchemaCompiler.restore(source, identities), identities);
    }

    private TableChange tableChange() throws IOException {
        int table = in.readInt();
        return switch (in.readByte()) {
            case Tags.ROWS -> new TableChange.Rows(table, list(Decoder::change));
            case Tags.REWRITTEN -> new TableChange.Rewritten(table, version(), list(Decoder::change));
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
        long generation = in.readLong();
        @Nullable Object[] row = new Object[in.readInt()];
        for (int i = 0; i < row.length; i++) {
            row[i] = value();
        }
        return new Change(kind, generation, row);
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

    private String text() throws IOException {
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

    private interface Part<T> {
        T read(Decoder decoder) throws IOException;
    }
}
