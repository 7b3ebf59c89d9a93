package omnigraph.storage.lance;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.ValueType;
import omnigraph.storage.column.Column;
import omnigraph.storage.column.ObjectColumn;

/**
 * An immutable Lance file. Its name is unique across graphs, and its checksum is the CRC32C of all its bytes.
 *
 * @param heapBytes about how much memory its columns took when they were written
 */
public record DataFile(String name, int rows, long bytes, long heapBytes, int checksum, List<StoredColumn> columns) {

    /** A property as the file holds it: in {@code leaves} Lance columns, with {@code textBytes} of UTF-8 if text. */
    public record StoredColumn(int property, int leaves, int textBytes) {}

    public DataFile {
        columns = List.copyOf(columns);
    }

    public static DataFile readFrom(DataInput in) throws IOException {
        String name = in.readUTF();
        int rows = in.readInt();
        long bytes = in.readLong();
        long heapBytes = in.readLong();
        int checksum = in.readInt();
        List<StoredColumn> columns = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            columns.add(new StoredColumn(in.readInt(), in.readByte(), in.readInt()));
        }
        return new DataFile(name, rows, bytes, heapBytes, checksum, columns);
    }

    public void writeTo(DataOutput out) throws IOException {
        out.writeUTF(name);
        out.writeInt(rows);
        out.writeLong(bytes);
        out.writeLong(heapBytes);
        out.writeInt(checksum);
        out.writeInt(columns.size());
        for (StoredColumn column : columns) {
            out.writeInt(column.property());
            out.writeByte(column.leaves());
            out.writeInt(column.textBytes());
        }
    }

    /** About how much memory one column takes. For lists and Blobs only that of the whole file is known. */
    public long heapBytes(Property column) {
        if (Column.of(column.type(), 0) instanceof ObjectColumn) {
            return heapBytes;
        }
        if (column.type() instanceof ValueType.VectorOf(int dimension)) {
            return Math.min(heapBytes, (long) Float.BYTES * dimension * rows);
        }
        int position = position(column.id());
        return (long) Long.BYTES * rows
                + (position < 0 ? 0 : columns.get(position).textBytes());
    }

    /** Files key caches, and the name alone tells them apart. */
    @Override
    public int hashCode() {
        return name.hashCode();
    }

    /** Where the file holds a property, or -1 if it does not. */
    int position(int property) {
        for (int position = 0; position < columns.size(); position++) {
            if (columns.get(position).property() == property) {
                return position;
            }
        }
        return -1;
    }
}
