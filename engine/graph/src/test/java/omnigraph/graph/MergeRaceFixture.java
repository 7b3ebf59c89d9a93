package omnigraph.graph;

import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import omnigraph.storage.Storage;
import omnigraph.storage.lance.TableStore;
import omnigraph.storage.log.CommitLog;

/** A second handle to merge with, whose steps a test interrupts. */
abstract class MergeRaceFixture extends MergeFixture {
    // What happens next when the test's thread has written a version, and when the handle is about to publish.
    final Deque<Runnable> whenPrepared = new ConcurrentLinkedDeque<>();
    final Deque<Runnable> whenPublishing = new ConcurrentLinkedDeque<>();

    /** For each version that a merge wrote, whether it did so outside the queue. */
    final List<Boolean> versions = new CopyOnWriteArrayList<>();

    Graph merger(GraphOptions options) {
        Thread caller = Thread.currentThread();
        Storage real = Storage.local(root);
        TableStore tables = Watched.after(TableStore.class, real.tables(), (method, _) -> {
            if (method.equals("commit") && !Thread.currentThread().getName().contains("upkeep")) {
                versions.add(Thread.currentThread().equals(caller));
                runNext(versions.getLast() ? whenPrepared.poll() : null);
            }
        });
        CommitLog log = Watched.before(
                CommitLog.class,
                real.log(),
                (method, _) -> runNext(method.equals("publish") ? whenPublishing.poll() : null));
        return open(new Storage(real.location(), log, real.objects(), tables, real.scratch()), options);
    }

    private static void runNext(Runnable next) {
        if (next != null) {
            next.run();
        }
    }
}
