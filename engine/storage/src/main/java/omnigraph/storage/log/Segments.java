package omnigraph.storage.log;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import omnigraph.storage.log.CommitLog.Entry;
import omnigraph.storage.store.DiskFile;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.Folders;
import omnigraph.storage.store.ObjectStore;

/** The log's folder. A segment is named after its first entry. */
final class Segments {
    private static final String FOLDER = "__manifest/";
    private static final Pattern KEY = Pattern.compile(FOLDER + "(0\\d{19})\\.log");

    private final Path root;
    private final ObjectStore store;

    Segments(Path root) {
        this.root = root.toAbsolutePath();
        this.store = ObjectStore.local(root);
    }

    Path lockFile() {
        return root.resolve(FOLDER + "lock");
    }

    Path tipFile() {
        return root.resolve(FOLDER + "tip");
    }

    void createFolder() throws IOException {
        new Folders(root).createParent(lockFile());
    }

    /** The first entry of each segment. */
    NavigableSet<Long> list() {
        NavigableSet<Long> firsts = new TreeSet<>();
        for (String key : store.list(FOLDER)) {
            Matcher matcher = KEY.matcher(key);
            if (matcher.matches()) {
                firsts.add(Long.parseLong(matcher.group(1)));
            }
        }
        return firsts;
    }

    long bytes() {
        return store.inventory(FOLDER).stream()
                .mapToLong(ObjectStore.Item::bytes)
                .sum();
    }

    /** Never the newest. Each is gone for good before the next, so that not even a power loss leaves a gap. */
    void deleteBefore(long sequence) {
        NavigableSet<Long> firsts = list().headSet(sequence, true);
        firsts.pollLast();
        firsts.forEach(first -> store.delete(key(first)));
    }

    /** False also for the blank segment that a crash before the first entry leaves. */
    boolean holdAnything() {
        NavigableSet<Long> firsts = list();
        if (firsts.size() != 1 || firsts.first() != 1) {
            return !firsts.isEmpty();
        }
        Path path = path(1);
        try (DiskFile file = DiskFile.open(path, READ)) {
            return !new RecordReader(file, path, Segment.start(1)).isRestBlank();
        } catch (NoSuchFileException _) {
            // Only a segment that has a successor is ever freed.
            return true;
        } catch (IOException e) {
            throw Failures.failed("read", path, e);
        }
    }

    /** True also if the disk cannot tell, so that opening the segment reports why. */
    boolean mayExist(long first) {
        return !Files.notExists(path(first));
    }

    Segment create(long first, int segmentBytes) throws IOException {
        if (first == 1) {
            Folders.syncAbove(root);
        }
        if (!store.putIfAbsent(key(first), Segment.header(first, segmentBytes))) {
            throw Failures.corrupt(path(first), "it appeared while this process held the log's lock");
        }
        return Segment.of(DiskFile.open(path(first), READ, WRITE), path(first), first);
    }

    Segment openToAppend(long first) throws IOException {
        // Its maker may have died between naming it and syncing the name.
        Folders.syncParent(path(first));
        return Segment.of(DiskFile.open(path(first), READ, WRITE), path(first), first);
    }

    /** The start of the segment that holds an entry. */
    Segment.Position positionBefore(long sequence) {
        Long first = list().floor(sequence);
        if (first == null) {
            throw Segment.lostEntry(this, sequence);
        }
        return Segment.start(first);
    }

    /** Reads entries that are known to be durable, through files of its own, so it holds up no writer. */
    void deliver(Segment.Position start, long from, long last, Consumer<Entry> each) throws IOException {
        for (Segment.Position at = start; at.sequence() <= last; ) {
            Path path = path(at.segment());
            try (DiskFile file = DiskFile.open(path, READ);
                    Segment segment = Segment.of(file, path, at.segment())) {
                RecordReader reader = new RecordReader(file, path, at);
                for (boolean ended = false; reader.sequence() <= last && !ended; ) {
                    long sequence = reader.sequence();
                    byte[] payload = reader.nextCopy();
                    if (payload == null) {
                        throw Segment.lostEntry(path, sequence);
                    }
                    ended = segment.endsWith(payload.length, reader.offset());
                    if (sequence >= from) {
                        each.accept(new Entry(sequence, payload));
                    }
                }
                at = Segment.start(reader.sequence());
            } catch (NoSuchFileException _) {
                throw Segment.lostEntry(path, at.sequence());
            }
        }
    }

    @Override
    public String toString() {
        return root.resolve(FOLDER).toString();
    }

    private Path path(long first) {
        return root.resolve(key(first));
    }

    private static String key(long first) {
        return String.format(Locale.ROOT, "%s%020d.log", FOLDER, first);
    }
}
