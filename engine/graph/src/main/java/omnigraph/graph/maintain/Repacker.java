package omnigraph.graph.maintain;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.catalog.Property;
import omnigraph.compiler.type.BlobValue;
import omnigraph.compiler.type.Scalar;
import omnigraph.graph.blob.BlobContent;
import omnigraph.graph.cache.Blocking;
import omnigraph.graph.state.Head;
import omnigraph.graph.table.Table;
import omnigraph.graph.table.TableReader;
import omnigraph.storage.blob.BlobPack;
import omnigraph.storage.blob.BlobStore;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Copies a head's Blobs out of the objects that also hold bytes which it no longer names. */
final class Repacker {
    /** Many cells can name one value, and should go on sharing it. */
    private static final int REMEMBERED_COPIES = 65_536;

    private final BlobStore blobs;
    private final BlobPack pack;
    private final Set<String> partlyDead;
    private final Cache<BlobValue.Managed, BlobValue.Managed> copies =
            Caffeine.newBuilder().maximumSize(REMEMBERED_COPIES).build();

    private static final class LiveValues {
        /** A value starts within the first few hundred MiB of its object. */
        final RoaringBitmap offsets = new RoaringBitmap();

        long bytes;
    }

    Repacker(Head head, BlobStore blobs, BlobPack pack) {
        this.blobs = blobs;
        this.pack = pack;
        Map<String, LiveValues> live = new HashMap<>();
        for (EntityType type : head.catalog().types()) {
            forEachBlob(head.table(type, Blocking.ALLOWED), (value, _) -> {
                LiveValues values = live.computeIfAbsent(value.object(), _ -> new LiveValues());
                if (value.length() > 0 && values.offsets.checkedAdd(Math.toIntExact(value.offset()))) {
                    values.bytes += value.length();
                }
            });
        }
        Map<String, Long> stored = blobs.bytesIn(live.keySet());
        partlyDead = live.entrySet().stream()
                .filter(object -> object.getValue().bytes < Objects.requireNonNull(stored.get(object.getKey())))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    RoaringBitmap rowsToMove(Table table) {
        RoaringBitmap rows = new RoaringBitmap();
        if (!partlyDead.isEmpty()) {
            forEachBlob(table, (value, row) -> {
                if (partlyDead.contains(value.object())) {
                    rows.add(row);
                }
            });
        }
        return rows;
    }

    @Nullable
    Object move(@Nullable Object value) {
        return value instanceof BlobValue.Managed blob && partlyDead.contains(blob.object())
                ? copies.get(blob, this::copy)
                : value;
    }

    private BlobValue.Managed copy(BlobValue.Managed blob) {
        BlobValue.Managed copy = pack.add(out -> {
            try (InputStream bytes = new BlobContent(blobs, blob, "").stream()) {
                bytes.transferTo(out);
            }
        });
        Repair.requireSame(blob, copy.sha256());
        return new BlobValue.Managed(copy.object(), copy.offset(), copy.length(), copy.sha256(), blob.mediaType());
    }

    private static void forEachBlob(Table table, ObjIntConsumer<BlobValue.Managed> action) {
        for (Property column : table.type().columns()) {
            if (column.type() == Scalar.BLOB) {
                TableReader reader = table.reader(Blocking.ALLOWED);
                table.live().forEach((int row) -> {
                    if (reader.value(column, row) instanceof BlobValue.Managed value) {
                        action.accept(value, row);
                    }
                });
            }
        }
    }
}
