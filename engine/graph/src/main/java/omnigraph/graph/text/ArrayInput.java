package omnigraph.graph.text;

import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.RandomAccessInput;
import org.apache.lucene.util.BitUtil;

/** A Lucene file in an array. Lucene's own input for the heap decodes postings a byte at a time, which takes a quarter of a search. */
final class ArrayInput extends IndexInput implements RandomAccessInput {
    private final byte[] bytes;
    private final int start;
    private final int length;
    private int next;

    ArrayInput(String name, byte[] bytes, int start, int length) {
        super(name);
        this.bytes = bytes;
        this.start = start;
        this.length = length;
        this.next = start;
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public long getFilePointer() {
        return (long) next - start;
    }

    @Override
    public void seek(long position) {
        next = start + (int) position;
    }

    @Override
    public IndexInput slice(String name, long offset, long size) {
        return new ArrayInput(name, bytes, start + (int) offset, (int) size);
    }

    @Override
    public byte readByte() {
        return bytes[next++];
    }

    @Override
    public short readShort() {
        return (short) BitUtil.VH_LE_SHORT.get(bytes, take(Short.BYTES));
    }

    @Override
    public int readInt() {
        return (int) BitUtil.VH_LE_INT.get(bytes, take(Integer.BYTES));
    }

    @Override
    public long readLong() {
        return (long) BitUtil.VH_LE_LONG.get(bytes, take(Long.BYTES));
    }

    @Override
    public void readBytes(byte[] out, int offset, int count) {
        System.arraycopy(bytes, take(count), out, offset, count);
    }

    @Override
    public void readInts(int[] out, int offset, int count) {
        int from = take(Integer.BYTES * count);
        for (int i = 0; i < count; i++) {
            out[offset + i] = (int) BitUtil.VH_LE_INT.get(bytes, from + Integer.BYTES * i);
        }
    }

    @Override
    public byte readByte(long position) {
        return bytes[start + (int) position];
    }

    @Override
    public short readShort(long position) {
        return (short) BitUtil.VH_LE_SHORT.get(bytes, start + (int) position);
    }

    @Override
    public int readInt(long position) {
        return (int) BitUtil.VH_LE_INT.get(bytes, start + (int) position);
    }

    @Override
    public long readLong(long position) {
        return (long) BitUtil.VH_LE_LONG.get(bytes, start + (int) position);
    }

    @Override
    public void close() {}

    private int take(int count) {
        next += count;
        return next - count;
    }
}
