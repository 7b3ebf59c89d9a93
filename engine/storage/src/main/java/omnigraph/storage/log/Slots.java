package omnigraph.storage.log;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.Concurrently;
import omnigraph.storage.store.FailureClass;
import omnigraph.storage.store.Failures;
import omnigraph.storage.store.Format;
import omnigraph.storage.store.ObjectStore;
import org.jspecify.annotations.Nullable;

/**
 * Where a log's objects lie. Each graph that is ever created at a root has a <i>life</i> of its own in their keys, so a
 * handle on a deleted graph neither reads nor takes the slots of its successor.
 */
final class Slots {
    static final String FOLDER = "__manifest/";
    static final int MAX_PARALLEL_REQUESTS = 32;

    private static final String LIFE = FOLDER + "life";
    private static final Format LIFE_FORMAT = new Format("OGLF"), FLOOR_FORMAT = new Format("OGFL");
    private static final byte[] TOMBSTONE = {};

    /** Keys count down from here, so that a short listing shows the newest on every store. */
    private static final long LAST_NUMBER = 999_999_999_999_999L;

    private static final int SLOTS_IN_A_FOLDER = 10_000;

    private final ObjectStore store;
    private final String life;

    private Slots(ObjectStore store, String life) {
        this.store = store;
        this.life = life;
    }

    /** Null if no log was ever begun here. */
    static @Nullable Slots find(ObjectStore store) {
        byte[] life = store.get(LIFE);
        return life == null
                ? null
                : new Slots(
                        store, US_ASCII.decode(LIFE_FORMAT.unwrap(life, LIFE)).toString());
    }

    /** Or joins whoever was first. */
    static Slots begin(ObjectStore store) {
        store.putIfAbsent(LIFE, LIFE_FORMAT.wrap(UUID.randomUUID().toString().getBytes(US_ASCII)));
        Slots begun = find(store);
        if (begun == null) {
            throw Failures.corrupt(LIFE, "it is missing");
        }
        return begun;
    }

    static void end(ObjectStore store) {
        store.delete(LIFE);
    }

    /** False once the graph has been deleted, or replaced by another. */
    boolean isCurrent() {
        Slots now = find(store);
        return now != null && now.life.equals(life);
    }

    boolean isTaken(long sequence) {
        return store.size(key(sequence)).isPresent();
    }

    /** False if another entry has the slot. A proxy may have sent our PUT twice, so a refusal alone does not show that. */
    boolean take(Slot slot) {
        String key = key(slot.sequence());
        byte[] ours = slot.encode();
        if (store.putIfAbsent(key, ours)) {
            return true;
        }
        try {
            return Arrays.equals(store.get(key), ours);
        } catch (GraphException failure) {
            throw FailureClass.UNKNOWN.failure("cannot tell who wrote " + place(slot.sequence()), failure);
        }
    }

    /**
     * The same among rivals. A store may keep the loser of a close race waiting for seconds, so after {@code patience}
     * this looks whether someone else has won.
     */
    boolean race(Slot slot, Duration patience) {
        var taken = CompletableFuture.supplyAsync(() -> take(slot), Thread::startVirtualThread);
        for (Duration wait = patience; !isDoneWithin(taken, wait); wait = wait.multipliedBy(2)) {
            if (isAnothers(slot)) {
                return false;
            }
        }
        return Concurrently.await(taken);
    }

    /** Null if the slot is not taken, and CORRUPT if it has been freed. */
    @Nullable
    Slot read(long sequence) {
        byte[] object = store.get(key(sequence));
        if (object == null) {
            return null;
        }
        if (object.length == 0) {
            throw Failures.corrupt(place(sequence), "it is empty");
        }
        return Slot.decode(sequence, object, place(sequence));
    }

    /** The highest slots that are taken, highest first. */
    List<Long> highest(int count) {
        return store.list(entries(), "", count).stream()
                .map(key -> key.substring(entries().length()).replace("/", ""))
                .map(digits -> LAST_NUMBER - Long.parseLong(digits))
                .toList();
    }

    /** Empties the slots before this one. They stay taken, or a writer that has slept through it could win one. */
    void freeBefore(long sequence) {
        LongStream.range(floor(), sequence)
                .boxed()
                .gather(Gatherers.mapConcurrent(MAX_PARALLEL_REQUESTS, freed -> {
                    store.replace(key(freed), TOMBSTONE);
                    return freed;
                }))
                .forEach(_ -> {});
        store.replace(
                floorKey(),
                FLOOR_FORMAT.wrap(
                        ByteBuffer.allocate(Long.BYTES).putLong(sequence).array()));
    }

    /** Lists no folder that holds only freed slots. */
    long bytesUpTo(long sequence) {
        return LongStream.rangeClosed(floor() / SLOTS_IN_A_FOLDER, sequence / SLOTS_IN_A_FOLDER)
                .mapToObj(folder -> folderOf(folder * SLOTS_IN_A_FOLDER))
                .flatMap(folder -> store.inventory(folder).stream())
                .mapToLong(ObjectStore.Item::bytes)
                .sum();
    }

    String place(long sequence) {
        return "entry %d of the commit log (%s)".formatted(sequence, key(sequence));
    }

    private static boolean isDoneWithin(CompletableFuture<?> request, Duration time) {
        return request.handle((_, _) -> true)
                .completeOnTimeout(false, time.toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }

    private boolean isAnothers(Slot ours) {
        try {
            Slot found = read(ours.sequence());
            return found != null && !found.writer().equals(ours.writer());
        } catch (GraphException _) {
            // Only the PUT's own answer may fail the write.
            return false;
        }
    }

    /** All slots below it are freed. */
    private long floor() {
        byte[] floor = store.get(floorKey());
        return floor == null ? 1 : FLOOR_FORMAT.unwrap(floor, floorKey()).getLong();
    }

    private String floorKey() {
        return FOLDER + life + "/floor";
    }

    private String entries() {
        return FOLDER + life + "/entries/";
    }

    private String folderOf(long sequence) {
        return String.format(Locale.ROOT, "%s%011d/", entries(), (LAST_NUMBER - sequence) / SLOTS_IN_A_FOLDER);
    }

    private String key(long sequence) {
        return String.format(Locale.ROOT, "%s%04d", folderOf(sequence), (LAST_NUMBER - sequence) % SLOTS_IN_A_FOLDER);
    }
}
