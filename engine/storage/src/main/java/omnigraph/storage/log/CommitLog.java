package omnigraph.storage.log;

import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Supplier;
import omnigraph.compiler.error.ErrorCode;
import omnigraph.compiler.error.GraphException;
import omnigraph.storage.store.ObjectStore;

/** A graph's entries, numbered from 1 without gaps. Any number of threads, handles and processes may share one log. It may add entries of its own, which have no payload. */
public interface CommitLog extends AutoCloseable {

    enum Outcome {
        /** The entry is durable. */
        WON,
        /** The sequence was taken, and nothing changed. */
        LOST,
        /** The entry may exist, now or after a restart. Never repeat the write, or remove what it refers to. */
        UNKNOWN
    }

    @SuppressWarnings("ArrayRecordComponent") // Each delivery owns its payload, and entries are not compared.
    record Entry(long sequence, byte[] payload) {}

    /** Opens the log of the graph at {@code root}, which is created if need be. */
    static CommitLog local(Path root) {
        return LocalCommitLog.open(root, LocalCommitLog.SEGMENT_BYTES);
    }

    /** Opens the log of the graph whose objects these are. It writes nothing before the first entry. */
    static CommitLog on(ObjectStore objects) {
        return new ObjectCommitLog(objects, ObjectCommitLog.CHECK_PERIOD);
    }

    /** Ends the graph in one step, so that its objects can then be deleted in any order. */
    static void end(ObjectStore objects) {
        Slots.end(objects);
    }

    static boolean exists(ObjectStore objects) {
        return ObjectCommitLog.exists(objects);
    }

    /** Whether anything was ever published at {@code root}. Creates nothing. */
    static boolean exists(Path root) {
        return new Segments(root).holdAnything();
    }

    /** Creates an entry, at most one past the last. An exception means that nothing was published. */
    Outcome publish(long sequence, byte[] payload);

    /** Runs the action while no other handle can publish, as far as the store allows, so that a slow writer gets a turn. */
    <T> T holdingOffRivals(Supplier<T> action);

    /** Whether to publish now, or to go on reading the log while rivals go first. Never blocks. */
    default boolean isOurTurn() {
        return true;
    }

    /** Afterwards, an entry whose outcome was {@link Outcome#UNKNOWN} to any handle can be read, or will never be. */
    default void settleDoubts() {
        var _ = holdingOffRivals(() -> true);
    }

    /** Fails if this handle can no longer publish, or the graph that it opened is gone. */
    default void requireWritable() {
        var _ = holdingOffRivals(() -> true);
    }

    /** How many bytes can be read in the time that it takes to reach one entry. */
    default long entryCostBytes() {
        return 0;
    }

    /** Delivers the entries from {@code fromSequence} on, in order, including all acknowledged before this call. */
    default void read(long fromSequence, Consumer<Entry> each) {
        read(fromSequence, Long.MAX_VALUE, each);
    }

    /** The same, but stops after {@code toSequence} if the log goes on. */
    void read(long fromSequence, long toSequence, Consumer<Entry> each);

    /**
     * Frees the entries before this one: at least up to the last that has no payload. Publishing a freed entry still loses, and reading one fails with
     * {@code CORRUPT}, as if it were lost: only the caller can know whether a checkpoint stands in for it.
     */
    void truncate(long sequence);

    /** About how much {@link #truncate} could free if no entry were needed. */
    long freeableBytes();

    /** Whether any other handle, in any process, has the log open. A store that cannot tell says yes. */
    boolean isOpenElsewhere();

    /** True only if no process has acknowledged or served a later entry. Never blocks, and makes no system call. */
    boolean isKnownLatest(long sequence);

    /** True only if there is a later entry. As cheap as {@link #isKnownLatest}; a store that cannot tell says no to both. */
    boolean isKnownStale(long sequence);

    /** Makes this the only handle that can publish, until it is closed or its process ends. False if another is. */
    boolean fence();

    /** Whether another handle has the {@link #fence}, so that publishing would fail with {@link #writerBusy}. */
    boolean isFencedOut();

    /** For an owner that hears of the graph's deletion by other means: an idle handle then makes no request. */
    default void checkOnlyWhenUsed() {}

    static GraphException writerBusy() {
        return new GraphException(
                ErrorCode.WRITER_BUSY,
                "another process has the graph open in the write mode single; nothing was written");
    }

    @Override
    void close();
}
