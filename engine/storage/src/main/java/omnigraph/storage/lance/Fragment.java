package omnigraph.storage.lance;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A data file within one version. If it has deleted rows, {@code id} and {@code deletionId} name the file that lists
 * them, whose CRC32C is {@code deletionChecksum}.
 */
public record Fragment(DataFile file, int deletedRows, int id, long deletionId, int deletionChecksum) {

    public static Fragment readFrom(DataInput in) throws IOException {
        return new Fragment(DataFile.readFrom(in), in.readInt(), in.readInt(), in.readLong(), in.readInt());
    }

    public void writeTo(DataOutput out) throws IOException {
        file.writeTo(out);
        out.writeInt(deletedRows);
        out.writeInt(id);
        out.writeLong(deletionId);
        out.writeInt(deletionChecksum);
    }
}
