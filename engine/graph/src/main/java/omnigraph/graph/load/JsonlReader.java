package omnigraph.graph.load;

import omnigraph.compiler.catalog.Catalog;
import omnigraph.compiler.type.Scalar;
import omnigraph.graph.write.BlobIntake;

/** Cuts JSONL into chunks for the {@link Pipeline}. What cannot be cut is parsed as it arrives. */
record JsonlReader(Catalog catalog, BlobIntake blobs, boolean allowsExternal, long recordMaxBytes) {
    private static final int MAX_CHUNK_BYTES = 2 << 20;

    /** A short record still takes a cell in every column, so the chunks of wider types are shorter. */
    private static final int COLUMNS_OF_FULL_CHUNK = 32;

    void read(Input input, Pipeline pipeline) {
        int widest = catalog.types().stream()
                .mapToInt(type -> type.columns().size())
                .reduce(COLUMNS_OF_FULL_CHUNK, Math::max);
        int chunkBytes = Input.CHUNK_BYTES * COLUMNS_OF_FULL_CHUNK / widest;
        // All loads share the parsers, so none of them may wait for a source.
        boolean mayFetch = allowsExternal
                && catalog.types().stream()
                        .flatMap(type -> type.columns().stream())
                        .anyMatch(column -> column.type() == Scalar.BLOB);
        while (!input.isExhausted()) {
            Input.Chunk chunk = input.take(chunkBytes, MAX_CHUNK_BYTES, JsonlReader::firstBoundary);
            if (chunk == null) {
                stream(input, chunkBytes, pipeline);
            } else if (mayFetch) {
                pipeline.parseHere(batch -> parse(chunk, batch));
            } else {
                pipeline.parse(chunk.length(), input.isExhausted(), batch -> parse(chunk, batch));
            }
        }
    }

    private void parse(Input.Chunk chunk, Batch batch) {
        try (var records = new JsonRecords(chunk.open(), catalog, blobs, recordMaxBytes)) {
            records.readInto(batch, () -> true);
        }
    }

    /** Gets past what is buffered: a large record, or many on one line. */
    private void stream(Input input, int chunkBytes, Pipeline pipeline) {
        long goal = input.position() + input.buffered();
        try (var records = new JsonRecords(input, catalog, blobs, recordMaxBytes)) {
            while (input.position() < goal) {
                long batchEnd = input.position() + chunkBytes;
                pipeline.parseHere(batch -> records.readInto(batch, () -> input.position() < batchEnd));
            }
            input.unread(records.unparsedBytes());
        }
    }

    /**
     * No JSON string holds a line break, and no JSON value holds an object right after another. So a line break
     * between two braces lies between records, which can be seen without parsing what came before.
     */
    private static int firstBoundary(byte[] bytes, int from, int least, int to) {
        boolean closed = false;
        boolean broken = false;
        for (int at = least; at < to; at++) {
            byte next = bytes[at];
            if (next == '\n' || next == '\r') {
                broken = true;
            } else if (next == '{' && closed && broken) {
                return at;
            } else if (next != ' ' && next != '\t') {
                closed = next == '}';
                broken = false;
            }
        }
        return Input.Boundaries.NONE;
    }
}
