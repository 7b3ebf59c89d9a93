package omnigraph.graph.maintain;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import omnigraph.compiler.catalog.EntityType;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.compiler.type.BlobValue;
import omnigraph.graph.blob.BlobContent;
import omnigraph.graph.reclaim.Needs;
import omnigraph.graph.state.GraphState;
import omnigraph.graph.table.DataFiles;
import omnigraph.graph.table.FileRows;
import omnigraph.graph.table.IndexBuilds;
import omnigraph.graph.table.StoredIndex;
import omnigraph.graph.table.Table;
import omnigraph.graph.upkeep.SearchIndexes;
import omnigraph.storage.blob.BlobStore;
import omnigraph.storage.lance.DataFile;
import omnigraph.storage.lance.Fragment;
import omnigraph.storage.lance.TableVersion;
import org.roaringbitmap.RoaringBitmap;

/** Reads every byte that a retained commit needs, once, and compares it with its checksum. */
public final class Repair implements Needs.Visitor {
    private static final int MAX_LISTED = 1000;

    private final DataFiles files;
    private final BlobStore blobs;
    private final boolean rebuilds;
    private final Set<DataFile> checkedFiles = new HashSet<>();
    /** By object, the offsets of the values. */
    private final Map<String, RoaringBitmap> checkedBlobs = new HashMap<>();

    private final Set<String> damage = new LinkedHashSet<>();
    private long staleKeyTrees;
    private long damagedIndexes;

    private Repair(DataFiles files, BlobStore blobs, boolean rebuilds) {
        this.files = files;
        this.blobs = blobs;
        this.rebuilds = rebuilds;
    }

    public static RepairResult run(GraphState state, BlobStore blobs, boolean rebuilds) {
        // It is the store that is checked, not the copies in a cache.
        state.files().objects().forgetAll();
        Repair repair = new Repair(state.files(), blobs, rebuilds);
        boolean reachedAll = repair.passes(() -> Needs.walk(state, repair));
        return new RepairResult(
                repair.checkedFiles.size(),
                repair.checkedBlobs.values().stream()
                        .mapToLong(RoaringBitmap::getLongCardinality)
                        .sum(),
                List.copyOf(repair.damage),
                reachedAll && repair.damage.size() < MAX_LISTED,
                repair.staleKeyTrees,
                repair.damagedIndexes,
                rebuilds);
    }

    @Override
    public void version(EntityType type, TableVersion version) {
        // Lance has to open the version to list these.
        var _ = passes(() -> files.store().keys(type, version));
        for (FileRows rows : Table.of(type, files.share(version), files).fileRows()) {
            Fragment fragment = version.fragments().get(rows.position());
            var _ = passes(() -> files.store().deleted(type, version, fragment));
            DataFile file = fragment.file();
            if (checkedFiles.add(file) && passes(() -> files.store().verify(type, file))) {
                staleKeyTrees += files.checkKeyTrees(type, file, rebuilds);
                SearchIndexes.possible(rows).filter(StoredIndex::isDamaged).forEach(this::mend);
            }
        }
    }

    @Override
    public void blob(BlobValue.Managed value) {
        if (value.length() > 0
                && checkedBlobs
                        .computeIfAbsent(value.object(), _ -> new RoaringBitmap())
                        .checkedAdd(Math.toIntExact(value.offset()))) {
            var _ = passes(() -> verify(value));
        }
    }

    private void mend(StoredIndex<?> index) {
        damagedIndexes++;
        if (rebuilds) {
            var _ = IndexBuilds.await(index.start(true), () -> {});
        }
    }

    private void verify(BlobValue.Managed value) {
        try (var bytes = new HashingInputStream(Hashing.sha256(), new BlobContent(blobs, value, "").stream())) {
            bytes.transferTo(OutputStream.nullOutputStream());
            requireSame(value, bytes.hash().toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void requireSame(BlobValue.Managed value, String sha256) {
        if (!sha256.equals(value.sha256())) {
            throw new GraphException(
                    ErrorCode.CORRUPT,
                    "the value at byte %d of %s%s fails its checksum"
                            .formatted(value.offset(), BlobStore.FOLDER, value.object()));
        }
    }

    private boolean passes(Runnable check) {
        try {
            check.run();
            return true;
        } catch (GraphException failure) {
            if (failure.code() != ErrorCode.CORRUPT && failure.code() != ErrorCode.STORAGE_FAILED) {
                throw failure;
            }
            if (damage.size() < MAX_LISTED) {
                damage.add(String.valueOf(failure.getMessage()));
            }
            return false;
        }
    }
}
