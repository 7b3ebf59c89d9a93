package omnigraph.graph.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.io.FastByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Identities;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.state.Event.Schema;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.table.Change;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;

/** Writes events, heads and checkpoints as docs/storage-format.md describes them. {@link Decoder} is its mirror. */
public final class Encoder {
    private final FastByteArrayOutputStream bytes = new FastByteArrayOutputStream();
    private final DataOutputStream out = new DataOutputStream(bytes);

    private Encoder() {}

    public static byte[] entry(List<Event> events) {
        return encode(events, (encoder, all) -> encoder.list(all, Encoder::event));
    }

    static byte[] of(Head head) {
        return encode(head, Encoder::head);
    }

    static byte[] of(Checkpoint checkpoint) {
        return encode(checkpoint, Encoder::checkpoint);
    }

    static byte[] of(Receipt receipt) {
        return encode(receipt, Encoder::receipt);
    }

    private static <T> byte[] encode(T value, Part<T> part) {
        Encoder encoder = new Encoder();
        try {
            part.write(encoder, value);
        } catch (IOException impossibleInMemory) {
            throw new UncheckedIOException(impossibleInMemory);
        }
        return Arrays.copyOf(encoder.bytes.array, encoder.bytes.length);
    }

    private void event(Event event) throws IOException {
        switch (event) {
            case Event.Committed committed -> {
                out.writeByte(Tags.COMMITTED);
                commit(committed.commit());
                optional(committed.schema(), Encoder::schema);
                list(committed.changes(), Encoder::tableChange);
            }
            case Event.Folded fold -> {
                out.writeByte(Tags.FOLDED);
                text(fold.branch());
                out.writeInt(fold.table());
                optional(fold.base(), Encoder::version);
                out.writeLong(fold.generation());
                version(fold.version());
            }
            case Receipt receipt -> {
                out.writeByte(Tags.RECEIPT);
                receipt(receipt);
            }
            case Event.Checkpointed(var checkpoint) -> {
                out.writeByte(Tags.CHECKPOINTED);
                checkpoint(checkpoint);
            }
        }
    }

    private void head(Head head) throws IOException {
        commit(head.commit());
        schema(head.schema());
        for (EntityType type : head.catalog().types()) {
            TableState table = head.state(type);
            out.writeInt(type.id());
            optional(table.base(), Encoder::version);
            list(table.changes().asJava(), Encoder::change);
        }
    }

    private void checkpoint(Checkpoint checkpoint) throws IOException {
        out.writeLong(checkpoint.sequence());
        text(checkpoint.heads());
        text(checkpoint.commits());
        list(checkpoint.receipts(), (_, run) -> {
            text(run.root());
            out.writeLong(run.bytes());
            out.writeLong(run.expiresAtMillis());
        });
    }

    private void receipt(Receipt receipt) throws IOException {
        text(receipt.key());
        text(receipt.content());
        out.writeLong(receipt.expiresAtMillis());
        optional(receipt.commit(), Encoder::commit);
        list(receipt.facts(), Encoder::value);
    }

    private void commit(Commit commit) throws IOException {
        text(commit.id());
        text(commit.branch());
        out.writeLong(commit.generation());
        optional(commit.parent(), Encoder::text);
        optional(commit.actor(), Encoder::text);
        out.writeLong(commit.createdAtMicros());
    }

    private void schema(Schema schema) throws IOException {
        Identities identities = schema.identities();
        text(schema.catalog().source());
        list(new TreeMap<>(identities.ids()).entrySet(), (_, named) -> {
            text(named.getKey());
            out.writeInt(named.getValue());
        });
        list(new TreeMap<>(identities.keyOrders()).entrySet(), (_, order) -> {
            out.writeInt(order.getKey());
            list(order.getValue(), (_, id) -> out.writeInt(id));
        });
        out.writeInt(identities.nextId());
    }

    private void tableChange(TableChange change) throws IOException {
        out.writeInt(change.table());
        switch (change) {
            case TableChange.Rows(int _, var changes) -> {
                out.writeByte(Tags.ROWS);
                list(changes, Encoder::change);
            }
            case TableChange.Rewritten(int _, var version, var overlay) -> {
                out.writeByte(Tags.REWRITTEN);
                version(version);
                list(overlay, Encoder::change);
            }
        }
    }

    private void version(TableVersion version) throws IOException {
        version.writeTo(out);
    }

    private void change(Change change) throws IOException {
        out.writeByte(
                switch (change.kind()) {
                    case INSERT -> Tags.INSERT;
                    case REPLACE -> Tags.REPLACE;
                    case DELETE -> Tags.DELETE;
                });
        out.writeLong(change.generation());
        out.writeInt(change.row().length);
        for (Object value : change.row()) {
            value(value);
        }
    }

    private void value(@Nullable Object value) throws IOException {
        switch (value) {
            case null -> out.writeByte(Tags.NULL);
            case Boolean flag -> out.writeByte(flag ? Tags.TRUE : Tags.FALSE);
            case String text -> {
                out.writeByte(Tags.TEXT);
                text(text);
            }
            case Long number -> {
                out.writeByte(Tags.INTEGER);
                out.writeLong(number);
            }
            case Double number -> {
                out.writeByte(Tags.FLOAT);
                out.writeDouble(number);
            }
            case List<?> list -> {
                out.writeByte(Tags.LIST);
                list(list, Encoder::value);
            }
            case float[] vector -> {
                out.writeByte(Tags.VECTOR);
                out.writeInt(vector.length);
                for (float element : vector) {
                    out.writeFloat(element);
                }
            }
            case BlobValue.Managed blob -> {
                out.writeByte(Tags.MANAGED_BLOB);
                text(blob.object());
                out.writeLong(blob.offset());
                out.writeLong(blob.length());
                text(blob.sha256());
                optional(blob.mediaType(), Encoder::text);
            }
            case BlobValue.External(String uri) -> {
                out.writeByte(Tags.EXTERNAL_BLOB);
                text(uri);
            }
            default -> throw new IllegalArgumentException("not a stored value: " + value.getClass());
        }
    }

    private void text(String text) throws IOException {
        byte[] utf8 = text.getBytes(UTF_8);
        out.writeInt(utf8.length);
        out.write(utf8);
    }

    private <T> void optional(@Nullable T value, Part<T> part) throws IOException {
        out.writeBoolean(value != null);
        if (value != null) {
            part.write(this, value);
        }
    }

    private <T> void list(Collection<? extends T> values, Part<T> part) throws IOException {
        out.writeInt(values.size());
        for (T value : values) {
            part.write(this, value);
        }
    }

    private interface Part<T> {
        void write(Encoder encoder, T value) throws IOException;
    }
}
