package omnigraph.storage.lance;

import org.roaringbitmap.RoaringBitmap;

/** A data file, less the rows at the offsets in {@code deleted}. */
public record Part(DataFile file, RoaringBitmap deleted) {}
