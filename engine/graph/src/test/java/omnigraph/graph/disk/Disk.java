package omnigraph.graph.disk;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;

/** The disk of one machine. Its monitor makes each operation atomic. */
public final class Disk {
    final Path top;
    final Platter platter;
    final Locks locks = new Locks();

    private final List<Mount> mounts = new ArrayList<>();
    private boolean full;
    private boolean powered = true;

    public Disk(Path folder) {
        this(folder, _ -> false);
    }

    /** A disk that lies: it reports the {@code ignored} syncs as done. */
    public Disk(Path folder, Predicate<Synced> ignored) {
        top = folder.toAbsolutePath().resolve("disk");
        try {
            platter = new Platter(top, folder.resolve("pins"), ignored);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts a process, which is dead at once if the power is off. */
    public synchronized Mount mount() {
        Mount mount = new Mount(this);
        mounts.add(mount);
        if (!powered) {
            mount.crash();
        }
        return mount;
    }

    /** While it is, nothing can be created and no file can grow. */
    public synchronized void setFull(boolean isFull) {
        full = isFull;
    }

    public synchronized boolean isFull() {
        return full;
    }

    public synchronized void cutPower() {
        powered = false;
        mounts.forEach(Mount::crash);
        mounts.clear();
    }

    /** No thread of a dead process may be running any more: Lance and memory maps reach the folder directly. */
    public synchronized void restorePower(Random random) {
        try {
            platter.losePower(random);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        powered = true;
    }

    /** Whether a power loss has changed the bytes of this file. */
    public synchronized boolean isDamaged(Path path) {
        return platter.isDamaged(MountedPath.real(path));
    }
}
