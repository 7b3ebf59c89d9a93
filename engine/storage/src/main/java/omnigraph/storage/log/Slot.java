package omnigraph.storage.log;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.UUID;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.Format;

/**
 * One object of a log on an object store: an entry, and what its writer has to tell the other writers.
 *
 * @param writer the handle, which makes the bytes unlike those of any rival
 * @param wantsNext whether the writer expects to publish again soon
 * @param turn how long the others should wait for this writer when it is next in line
 */
@SuppressWarnings("ArrayRecordComponent") // Slots are not compared.
record Slot(long sequence, UUID writer, Kind kind, boolean wantsNext, Duration turn, byte[] payload) {
    private static final Format FORMAT = new Format("OGSL");
    private static final int HEADER_BYTES = 3 * Long.BYTES + 2 + Integer.BYTES;

    /** Stored by ordinal. */
    enum Kind {
        ENTRY,
        /** An entry whose writer claims to be the only one. */
        FENCED_ENTRY,
        /** An empty entry, placed beyond the log's end by a writer that keeps losing. */
        TURN_REQUEST
    }

    @SuppressWarnings("EnumOrdinal")
    byte[] encode() {
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES)
                .putLong(sequence)
                .putLong(writer.getMostSignificantBits())
                .putLong(writer.getLeastSignificantBits())
                .put((byte) kind.ordinal())
                .put((byte) (wantsNext ? 1 : 0))
                .putInt(Math.toIntExact(turn.toMillis()));
        return FORMAT.wrap(header.array(), payload);
    }

    @SuppressWarnings("EnumOrdinal")
    static Slot decode(long sequence, byte[] object, String place) {
        ByteBuffer body = FORMAT.unwrap(object, place);
        if (body.getLong() != sequence) {
            throw Failures.corrupt(place, "it holds another entry");
        }
        var writer = new UUID(body.getLong(), body.getLong());
        Kind kind = Kind.values()[body.get()];
        boolean wantsNext = body.get() != 0;
        Duration turn = Duration.ofMillis(body.getInt());
        byte[] payload = new byte[body.remaining()];
        body.get(payload);
        return new Slot(sequence, writer, kind, wantsNext, turn, payload);
    }
}
