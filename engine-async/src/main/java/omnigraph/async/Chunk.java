package omnigraph.async;

/** A piece of a result. The receiver owns the bytes. A first piece that is also the last is the whole result. */
@SuppressWarnings("ArrayRecordComponent") // Handed over once and never compared.
public record Chunk(byte[] bytes, boolean last) {}
