package omnigraph.storage.store;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * Bytes that are in memory, both as a view of their mapping and as a place in their file. The channel is shared: it
 * must not be closed, moved, or used by a thread that may be interrupted.
 */
public record Resident(ByteBuffer bytes, FileChannel file, long position) {}
