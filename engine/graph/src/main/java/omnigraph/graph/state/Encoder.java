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
import omnigraph.compiler.catalog.Identities;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.state.Event.Schema;
import omnigraph.graph.state.Event.TableChange;
import omnigraph.graph.table.Change;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;

/** Writes events, records and checkpoints as docs/storage-format.md describes them. {@link Decoder} is its mirror. */
public final class Encoder {
    /** Room for a commit of one small row. */
    private static final int USUAL_BYTES = 512;

    private final FastByteArrayOutputStream bytes = new FastByteArrayOutputStream(USUAL_BYTES);
    private final DataOutputStream out = new DataOutputStream(bytes);

    private Encoder() {}

    public static byte[] entry(List<Event> events) {
        return events.isEmpty() ? new byte[0] : encode(events, (encoder, all) -> encoder.list(all, Encoder::event));
    }

    static <T> byte[] encode(T value, Part<T> part) {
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
                committed(committed);
            }
            case Event.Forked(var line) -> {
                out.writeByte(Tags.FORKED);
                line(line);
            }
            case Event.BranchDeleted(var name) -> {
                out.writeByte(Tags.BRANCH_DELETED);
                text(name);
            }
            case Event.Dropped(var commit, var home) -> {
                out.writeByte(Tags.DROPPED);
                commit(commit);
                text(home);
            }
            case Event.Folded(var anchor) -> {
                out.writeByte(Tags.FOLDED);
                anchor(anchor);
            }
            case Receipt receipt -> {
                out.writeByte(Tags.RECEIPT);
                receipt(receipt);
            }
            case Event.Reclaimed(var checkpoint) -> {
                out.writeByte(Tags.RECLAIMED);
                checkpoint(checkpoint);
            }
            case Event.Deployed(String release) -> {
                out.writeByte(Tags.DEPLOYED);
                text(release);
            }
            case Event.Expired(long epoch) -> {
                out.writeByte(Tags.EXPIRED);
                number(epoch);
            }
            case Event.Checkpointed(var checkpoint) -> {
                out.writeByte(Tags.CHECKPOINTED);
                checkpoint(checkpoint);
            }
        }
    }

    void committed(Event.Committed committed) throws IOException {
        commit(committed.commit());
        optional(committed.schema(), Encoder::schema);
        list(committed.changes(), Encoder::tableChange);
        optional(committed.merge(), (_, merge) -> {
            position(merge.parent());
            list(
                    new TreeMap<>(merge.gained()).entrySet(),
                    (_, gained) -> position(new Position(gained.getKey(), gained.getValue())));
        });
    }

    void line(Line line) throws IOException {
        text(line.id());
        text(line.branch());
        kind(line.kind());
        text(line.home());
        optional(line.fork(), Encoder::commit);
        optional(line.from(), Encoder::text);
        number(line.createdAtMicros());
    }

    void branch(Branch branch) throws IOException {
        text(branch.name());
        text(branch.line());
        commit(branch.head());
    }

    void junction(Ledger.Junction junction) throws IOException {
        number(junction.generation());
        position(junction.merged());
    }

    void anchor(Anchor anchor) throws IOException {
        commit(anchor.commit());
        schema(anchor.schema());
        list(anchor.tables(), (_, table) -> {
            out.writeInt(table.table());
            optional(table.version(), Encoder::version);
            list(table.overlay(), Encoder::change);
            number(table.progress().rewrittenAt());
            number(table.progress().changes());
        });
    }

    void number(long number) throws IOException {
        out.writeLong(number);
    }

    void checkpoint(Checkpoint checkpoint) throws IOException {
        out.writeLong(checkpoint.sequence());
        number(checkpoint.logBytes());
        number(checkpoint.epochs().current());
        number(checkpoint.epochs().oldestOpen());
        text(checkpoint.ledger());
        list(checkpoint.receipts(), (_, run) -> {
            text(run.root());
            out.writeLong(run.bytes());
            out.writeLong(run.expiresAtMillis());
        });
    }

    void receipt(Receipt receipt) throws IOException {
        text(receipt.key());
        text(receipt.content());
        out.writeLong(receipt.expiresAtMillis());
        optional(receipt.commit(), Encoder::commit);
        list(receipt.facts(), Encoder::value);
    }

    void commit(Commit commit) throws IOException {
        text(commit.id());
        text(commit.branch());
        position(commit.position());
        optional(commit.parent(), Encoder::text);
        optional(commit.mergedParent(), Encoder::text);
        optional(commit.actor(), Encoder::text);
        number(commit.createdAtMicros());
        kind(commit.kind());
        optional(commit.root(), Encoder::text);
    }

    private void position(Position position) throws IOException {
        text(position.line());
        number(position.generation());
    }

    private void kind(Commit.Kind kind) throws IOException {
        out.writeByte(
                switch (kind) {
                    case PUBLISHED -> Tags.PUBLISHED;
                    case UNPUBLISHED -> Tags.UNPUBLISHED;
                    case UNATTACHED -> Tags.UNATTACHED;
                });
    }

    void schema(Schema schema) throws IOException {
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
                optional(version, Encoder::version);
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

    void text(String text) throws IOException {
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

    interface Part<T> {
        void write(Encoder encoder, T value) throws IOException;
    }
}
