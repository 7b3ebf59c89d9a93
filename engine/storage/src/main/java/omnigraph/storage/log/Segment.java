package omnigraph.storage.log;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.SecureRandom;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.DiskFile;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.Format;
import org.jspecify.annotations.Nullable;

/**
 * One open file of the log: a header, then records, then zeros. Not thread-safe.
 *
 * <p>Each record is followed by a <i>seal</i>, written only after the record was synced, and made durable by the next
 * sync. A broken record with a seal anywhere behind it was therefore once whole. A seal is the entry's sequence plus
 * the segment's random salt, which a payload cannot imitate.
 */
final class Segment implements Closeable {
    static final Format RECORD = new Format("OGLE");
    static final int SEAL_BYTES = Long.BYTES;

    private static final Format HEADER = new Format("OGLS");
    private static final int HEADER_BODY_BYTES = 3 * Long.BYTES;
    private static final int HEADER_BYTES = Format.OVERHEAD_BYTES + HEADER_BODY_BYTES;

    /** Syncing an overwrite takes half as long as syncing an append, so the file grows ahead of its records. */
    static final int GROWTH_BYTES = 256 << 10;

    /** Where the record of entry {@code sequence} starts, in the segment whose first entry is {@code segment}. */
    record Position(long segment, long sequence, long offset) {}

    private final DiskFile file;
    private final Path path;
    private final long first;
    private final long fullAt;
    private final long salt;
    private final IntArrayList offsets = new IntArrayList();
    private long end;
    private long allocated;
    private boolean full;
    private boolean endsInBrokenRecord;

    private Segment(DiskFile file, Path path, long first) throws IOException {
        ByteBuffer envelope = ByteBuffer.allocate(HEADER_BYTES);
        file.read(envelope, 0);
        // A later format may have a header of another size, and is still to be recognised.
        envelope = ByteBuffer.allocate(Math.clamp(HEADER.claimedSize(envelope), 0, GROWTH_BYTES));
        file.read(envelope, 0);
        ByteBuffer header = HEADER.unwrap(envelope.array(), path);
        if (header.getLong() != first) {
            throw Failures.corrupt(path, "it is another segment under this one's name");
        }
        this.file = file;
        this.path = path;
        this.first = first;
        this.fullAt = header.getLong();
        this.salt = header.getLong();
        this.end = start(first).offset();
    }

    /** Takes over {@code file}. Knows no entries until it has discovered them. */
    static Segment of(DiskFile file, Path path, long first) throws IOException {
        try {
            return new Segment(file, path, first);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** A new segment, which takes records until it is {@code fullAt} bytes long. */
    static byte[] header(long first, int fullAt) {
        return HEADER.wrap(ByteBuffer.allocate(HEADER_BODY_BYTES)
                .putLong(first)
                .putLong(fullAt)
                .putLong(new SecureRandom().nextLong())
                .array());
    }

    static Position start(long first) {
        return new Position(first, first, HEADER_BYTES + SEAL_BYTES);
    }

    /** From the start of one record to the start of the next: seals are aligned, so that they can be searched for. */
    static long stride(long envelopeBytes) {
        return Math.ceilDiv(envelopeBytes, SEAL_BYTES) * SEAL_BYTES + SEAL_BYTES;
    }

    static GraphException lostEntry(Object place, long sequence) {
        return Failures.corrupt(
                place, "entry " + sequence + " was committed and cannot be read; restore the graph from a backup");
    }

    /** The last entry known, here or in the segment before. */
    long last() {
        return first + offsets.size() - 1;
    }

    boolean isFull() {
        return full;
    }

    /** Whether a record with this payload, up to this offset, is the segment's last. */
    boolean endsWith(int payloadBytes, long offset) {
        return payloadBytes == 0 || offset >= fullAt;
    }

    /** Whether the last {@link #adopt} stopped at something other than zeros. */
    boolean endsInBrokenRecord() {
        return endsInBrokenRecord;
    }

    @Nullable
    Position positionOf(long sequence) {
        return sequence < first || sequence > last()
                ? null
                : new Position(first, sequence, offsets.getInt((int) (sequence - first)));
    }

    /** Learns of the intact records that others appended, up to entry {@code durable}. */
    void discover(long durable) throws IOException {
        RecordReader reader = readerAtEnd();
        while (reader.sequence() <= durable) {
            ByteBuffer payload = reader.next();
            if (payload == null) {
                return;
            }
            addRecord(payload.remaining(), reader.offset());
        }
    }

    /**
     * Takes over the intact records that nobody acknowledged. Needs the file lock.
     *
     * <p>All but the last were synced before the next was begun. The last is written again, not just synced: if its
     * writer's sync failed, Linux takes its pages for clean, and another sync would succeed without writing them.
     */
    void adopt() throws IOException {
        RecordReader reader = readerAtEnd();
        byte[] orphan = null;
        for (byte[] payload = reader.nextCopy(); payload != null; payload = reader.nextCopy()) {
            orphan = payload;
        }
        endsInBrokenRecord = !reader.isAtBlank();
        if (orphan != null) {
            long sequence = reader.sequence() - 1;
            discover(sequence - 1);
            if (last() != sequence - 1) {
                throw lostEntry(path, last() + 1);
            }
            append(orphan);
        }
    }

    /** Removes what an unfinished write left behind the last record. Needs the file lock. */
    void cutTornTail(long acknowledged) throws IOException {
        if (readerAtEnd().isRestBlank()) {
            return;
        }
        long broken = last() + 1;
        long mostEntries = fullAt / Format.OVERHEAD_BYTES;
        if (broken <= acknowledged
                || readerAtEnd().anyWordOfRest(word -> Long.compareUnsigned(word - salt - broken, mostEntries) < 0)) {
            throw lostEntry(path, broken);
        }
        file.truncate(end);
        file.sync();
        allocated = end;
    }

    /** Makes room for a record, so that a full disk fails the write before it is in doubt. Needs the file lock. */
    void reserve(int payloadBytes) throws IOException {
        long needed = end + stride((long) Format.OVERHEAD_BYTES + Long.BYTES + payloadBytes);
        if (needed > allocated) {
            allocated = Math.max(file.size(), end);
            while (needed > allocated) {
                allocated += file.write(ByteBuffer.allocate(GROWTH_BYTES), allocated);
            }
        }
    }

    /** Writes, syncs and seals the next entry. Needs the file lock. */
    void append(byte[] payload) throws IOException {
        long sequence = last() + 1;
        byte[] record =
                RECORD.wrap(ByteBuffer.allocate(Long.BYTES).putLong(sequence).array(), payload);
        long next = end + stride(record.length);
        // The seal before the record goes with it, in case the writer of the last entry died before sealing it.
        ByteBuffer sealThenRecord = ByteBuffer.allocate(SEAL_BYTES + record.length);
        file.write(sealThenRecord.putLong(salt + sequence - 1).put(record).flip(), end - SEAL_BYTES);
        file.sync();
        file.write(ByteBuffer.allocate(SEAL_BYTES).putLong(0, salt + sequence), next - SEAL_BYTES);
        addRecord(payload.length, next);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void addRecord(int payloadBytes, long next) {
        offsets.add(Math.toIntExact(end));
        end = next;
        full = endsWith(payloadBytes, next);
    }

    private RecordReader readerAtEnd() {
        return new RecordReader(file, path, new Position(first, last() + 1, end));
    }
}
