package omnigraph.storage.paged;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.UUID;

/** Where a page or a large value lies: a range of a pack, which is the one object that a revision writes. */
record Address(UUID pack, long offset, int length) {
    static final int BYTES = 3 * Long.BYTES + Integer.BYTES;

    static Address parse(String text) {
        String[] parts = text.split(":", -1);
        return new Address(UUID.fromString(parts[0]), Long.parseLong(parts[1]), Integer.parseInt(parts[2]));
    }

    static Address readFrom(DataInput in) throws IOException {
        return new Address(new UUID(in.readLong(), in.readLong()), in.readLong(), in.readInt());
    }

    void writeTo(DataOutput out) throws IOException {
        out.writeLong(pack.getMostSignificantBits());
        out.writeLong(pack.getLeastSignificantBits());
        out.writeLong(offset);
        out.writeInt(length);
    }

    @Override
    public String toString() {
        return pack + ":" + offset + ":" + length;
    }
}
