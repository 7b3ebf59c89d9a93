package omnigraph.graph.table;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import omnigraph.graph.cache.Blocking;
import omnigraph.storage.lance.DataFile;
import omnigraph.storage.lance.Part;
import omnigraph.storage.lance.TableVersion;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Stores a table's live rows as a Lance version, and compacts on the way.
 *
 * <p>The overlay's rows go to a new file, which swallows the files that are mostly dead, and as many of the smallest as
 * it takes to leave each of the rest twice as large as all below it. So a table has few files, and a row is copied few
 * times.
 */
public final class VersionWriter {
    private static final int COPY_BATCH_ROWS = 256;

    private final Table table;
    private final TableReader reader;
    private final FileBuilder rewritten;

    /** Null unless the table is to be compacted in full. */
    private final @Nullable Moves moves;

    /** Has each value of these rows replaced on its way. {@code betweenBatches} may stop the work by throwing. */
    public record Moves(
            RoaringBitmap rows, Function<@Nullable Object, @Nullable Object> value, Runnable betweenBatches) {}

    private VersionWriter(Table table, @Nullable Moves moves) {
        this.moves = moves;
        this.table = table;
        this.reader = table.reader(Blocking.ALLOWED);
        this.rewritten = new FileBuilder(table.type(), table.dataFiles);
    }

    /** {@code base} is the version on which the table was built. The result is durable, but nothing names it yet. */
    public static Written write(Table table, @Nullable TableVersion base) {
        return write(new VersionWriter(table, null), base);
    }

    /** The same, but leaves the table {@link #isCompact compact}, whatever that costs. */
    public static Written compact(Table table, @Nullable TableVersion base, Moves moves) {
        return write(new VersionWriter(table, moves), base);
    }

    /** Whether the table is all in files that hold nothing else, of which at most one is small. */
    public static boolean isCompact(Table table) {
        List<DataFile> files = Stream.of(table.files).map(SharedFile::data).toList();
        return table.overlay.size() == 0
                && table.dead.size() == 0
                && files.stream().noneMatch(file -> hasDroppedColumn(file, table))
                && files.stream()
                                .filter(file -> !FileBuilder.isNearlyFull(file, table.dataFiles))
                                .count()
                        <= 1;
    }

    private static Written write(VersionWriter writer, @Nullable TableVersion base) {
        Table table = writer.table;
        try {
            TableVersion version = table.dataFiles.store().commit(table.type(), base, writer.parts());
            return new Written(version, Table.open(table.type(), version, table.dataFiles));
        } catch (RuntimeException | Error failure) {
            writer.rewritten.files().forEach(file -> table.dataFiles.discard(table.type(), file));
            throw failure;
        } finally {
            // What is cached of the new files lasts only while something holds them.
            Reference.reachabilityFence(writer);
        }
    }

    public record Written(TableVersion version, Table table) {}

    private List<Part> parts() {
        List<Candidate> files = new ArrayList<>();
        for (int file = 0; file < table.files.length; file++) {
            int start = table.starts[file];
            RoaringBitmap deleted = new RoaringBitmap();
            table.dead.forEach(start, table.starts[file + 1], row -> deleted.add(row - start));
            files.add(new Candidate(file, new Part(table.files[file].data(), deleted)));
        }
        List<Candidate> swallowed = moves == null ? swallowed(files) : impure(files, moves.rows);
        List<Part> parts = new ArrayList<>();
        for (Candidate file : files) {
            if (swallowed.contains(file)) {
                copyLive(table.starts[file.index], table.starts[file.index + 1]);
            } else {
                parts.add(file.part);
            }
        }
        copyLive(table.overlayStart(), table.rowLimit());
        rewritten.flush();
        rewritten.files().forEach(file -> parts.add(new Part(file.data(), new RoaringBitmap())));
        return parts;
    }

    private List<Candidate> swallowed(List<Candidate> files) {
        List<Candidate> small = files.stream()
                .filter(file -> !file.isMostlyDead() && !FileBuilder.isNearlyFull(file.part.file(), table.dataFiles))
                .sorted(Comparator.comparingInt(Candidate::liveRows))
                .toList();
        int merged = 0;
        long smallerRows = table.overlay.size();
        for (int i = 0; i < small.size(); i++) {
            if (small.get(i).liveRows() < 2 * smallerRows) {
                merged = i + 1;
            }
            smallerRows += small.get(i).liveRows();
        }
        return Stream.concat(
                        files.stream().filter(Candidate::isMostlyDead),
                        small.stream().limit(merged))
                .toList();
    }

    private List<Candidate> impure(List<Candidate> files, RoaringBitmap moved) {
        boolean mergesSmall = !moved.isEmpty() || !isCompact(table);
        return files.stream()
                .filter(file -> !file.part.deleted().isEmpty()
                        || hasDroppedColumn(file.part.file(), table)
                        || moved.intersects(table.starts[file.index], table.starts[file.index + 1])
                        || (mergesSmall && !FileBuilder.isNearlyFull(file.part.file(), table.dataFiles)))
                .toList();
    }

    private static boolean hasDroppedColumn(DataFile file, Table table) {
        return file.columns().stream()
                .anyMatch(stored ->
                        table.type().columns().stream().noneMatch(column -> column.id() == stored.property()));
    }

    private void copyLive(int from, int to) {
        int[] batch = new int[COPY_BATCH_ROWS];
        for (int row = from; row < to; ) {
            int count = 0;
            for (; row < to && count < batch.length; row++) {
                if (moves != null && moves.rows.contains(row)) {
                    @Nullable Object[] values = reader.row(row);
                    for (int position = 0; position < values.length; position++) {
                        values[position] = moves.value.apply(values[position]);
                    }
                    rewritten.add(values);
                } else if (table.isLive(row)) {
                    batch[count++] = row;
                }
            }
            rewritten.addAll(reader, batch, count);
            if (moves != null) {
                moves.betweenBatches.run();
            }
        }
    }

    private record Candidate(int index, Part part) {
        int liveRows() {
            return part.file().rows() - part.deleted().getCardinality();
        }

        boolean isMostlyDead() {
            return liveRows() < part.deleted().getCardinality();
        }
    }
}
