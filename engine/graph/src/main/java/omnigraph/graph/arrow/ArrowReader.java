package omnigraph.graph.arrow;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.Values;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/** Reads an Arrow IPC stream, one record batch at a time. Whatever is wrong with it is refused as invalid input. */
public final class ArrowReader {
    private static final int MAX_COLUMNS = 1 << 14;
    private static final int MAX_NAME_BYTES = 1 << 10;
    /** A larger read from a file would go through a native buffer of its whole size. */
    private static final int READ_BYTES = 256 << 10;

    private final InputStream source;
    private final long maxBatchBytes;
    private final Dictionaries dictionaries;
    private final List<String> names = new ArrayList<>();
    private final List<Encoding> encodings = new ArrayList<>();
    private int batches;

    /** A record batch, which holds so many bytes of memory. */
    public record Batch(int rows, List<ArrowArray> columns, long bytes) {}

    /** Reads the schema. */
    public ArrowReader(InputStream source, long maxBatchBytes) {
        this.source = source;
        this.maxBatchBytes = maxBatchBytes;
        this.dictionaries = new Dictionaries(maxBatchBytes);
        ArrowStream.parsing(this::readSchema);
    }

    public List<String> columnNames() {
        return names;
    }

    /** Null at the end of the stream. */
    public @Nullable Batch next() {
        return ArrowStream.parsing(this::readBatch);
    }

    private Schema readSchema() {
        Message message = readHeader();
        if (message == null || message.headerType() != MessageHeader.Schema || message.bodyLength() != 0) {
            throw ArrowStream.malformed("the stream does not begin with a schema");
        }
        Schema schema = content(message, new Schema());
        if (schema.endianness() != Endianness.Little) {
            throw GraphException.invalidInput("the Arrow data is big-endian; send it little-endian");
        }
        if (schema.fieldsLength() > MAX_COLUMNS) {
            throw ArrowStream.malformed("the schema has more than " + MAX_COLUMNS + " columns");
        }
        for (int i = 0; i < schema.fieldsLength(); i++) {
            addColumn(schema.fields(i));
        }
        // Such columns have no buffers, so nothing would bound their rows.
        if (encodings.stream().allMatch(ArrowReader::takesNoBytes)) {
            throw GraphException.invalidInput("the Arrow schema has no column with values");
        }
        return schema;
    }

    private static boolean takesNoBytes(Encoding encoding) {
        return encoding instanceof Encoding.Nulls
                || (encoding instanceof Encoding.FixedLists lists && takesNoBytes(lists.element()));
    }

    private void addColumn(Field field) {
        ByteBuffer name = field.nameAsByteBuffer();
        if (name != null && name.remaining() > MAX_NAME_BYTES) {
            throw ArrowStream.malformed("a column's name has more than " + MAX_NAME_BYTES + " bytes");
        }
        names.add(name == null ? "" : UTF_8.decode(name).toString());
        try {
            encodings.add(Encoding.of(field));
        } catch (GraphException failure) {
            throw failure.at("column " + Values.describe(names.getLast()));
        }
        dictionaries.expect(encodings.getLast());
    }

    private @Nullable Batch readBatch() {
        for (Message message = readHeader(); message != null; message = readHeader()) {
            ArrowStream.checkBody(message.bodyLength(), maxBatchBytes);
            byte[] body = read((int) message.bodyLength());
            if (message.headerType() == MessageHeader.RecordBatch) {
                batches++;
                var arrays = new BatchBody(content(message, new RecordBatch()), body, dictionaries);
                return new Batch(arrays.rows(), columns(arrays), body.length);
            }
            DictionaryBatch dictionary = message.headerType() == MessageHeader.DictionaryBatch
                    ? content(message, new DictionaryBatch())
                    : null;
            if (dictionary == null || dictionary.data() == null) {
                throw ArrowStream.malformed("a message after the schema is neither a record batch nor a dictionary");
            }
            dictionaries.read(
                    dictionary.id(), dictionary.isDelta(), new BatchBody(dictionary.data(), body, dictionaries));
        }
        if (readUpTo(new byte[1]) > 0) {
            throw ArrowStream.malformed("more follows the end of the stream");
        }
        return null;
    }

    private List<ArrowArray> columns(BatchBody body) {
        List<ArrowArray> columns = new ArrayList<>();
        for (int i = 0; i < encodings.size(); i++) {
            try {
                columns.add(body.nextColumn(encodings.get(i)));
            } catch (GraphException failure) {
                throw failure.at("batch %d, column %s".formatted(batches, Values.describe(names.get(i))));
            }
        }
        body.checkAllTaken();
        return columns;
    }

    /** Null for the end of the stream. Arrow lets a writer leave that out, but then a cut stream would load. */
    private @Nullable Message readHeader() {
        ByteBuffer prefix = ByteBuffer.wrap(read(2 * Integer.BYTES)).order(LITTLE_ENDIAN);
        if (prefix.getInt() != ArrowStream.MARKER) {
            throw ArrowStream.malformed(
                    "a message does not start with its marker; send the IPC stream format, not the file format or Parquet");
        }
        int length = prefix.getInt();
        ArrowStream.checkHeader(length);
        if (length == 0) {
            return null;
        }
        Message message = Message.getRootAsMessage(ByteBuffer.wrap(read(length)));
        if (message.version() < MetadataVersion.V4) {
            throw ArrowStream.malformed("a message is of a version before V4");
        }
        return message;
    }

    private static <T extends com.google.flatbuffers.Table> T content(Message message, T table) {
        if (message.header(table) == null) {
            throw ArrowStream.malformed("a message is empty");
        }
        return table;
    }

    private byte[] read(int length) {
        byte[] bytes = new byte[length];
        if (readUpTo(bytes) < length) {
            throw ArrowStream.malformed("the stream is cut short, or its writer was not closed");
        }
        return bytes;
    }

    private int readUpTo(byte[] bytes) {
        try {
            int filled = 0;
            for (int count = -1; count != 0 && filled < bytes.length; filled += count) {
                count = source.readNBytes(bytes, filled, Math.min(READ_BYTES, bytes.length - filled));
            }
            return filled;
        } catch (IOException e) {
            throw new GraphException(ErrorCode.INVALID_INPUT, "cannot read the input: " + e.getMessage(), e);
        }
    }
}
