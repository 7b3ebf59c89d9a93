package omnigraph.graph.disk;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;

/** The operations on an open file or folder. A sync goes to the platter, and never to the real disk. */
final class MountedChannel extends FileChannel {
    private final Mount mount;
    private final Disk disk;
    private final Path path;
    private final Platter.Node node;
    private final FileChannel real;

    MountedChannel(Mount mount, Path path, Platter.Node node, FileChannel real) {
        this.mount = mount;
        this.disk = mount.disk;
        this.path = path;
        this.node = node;
        this.real = real;
    }

    @Override
    public int read(ByteBuffer target, long position) throws IOException {
        return mount.perform("read", path, () -> real.read(target, position));
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        return mount.perform("read", path, () -> real.read(target));
    }

    @Override
    public int write(ByteBuffer source, long position) throws IOException {
        return mount.perform(
                "write",
                path,
                position + source.remaining() > real.size(),
                () -> put(source, position),
                progress -> put(source.slice(source.position(), (int) (progress * source.remaining())), position));
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        int count = write(source, position());
        position(position() + count);
        return count;
    }

    private int put(ByteBuffer source, long position) throws IOException {
        int count = real.write(source, position);
        if (node instanceof Platter.File file) {
            file.dirty(position, count);
        }
        return count;
    }

    @Override
    public void force(boolean withMetadata) throws IOException {
        Mount.Operation<Void> sync = () -> {
            disk.platter.sync(node, path);
            return null;
        };
        mount.perform("sync", path, false, sync, progress -> {
            // Otherwise the disk was not yet asked, and the sectors are still dirty.
            if (progress >= 0.5) {
                disk.platter.failSync(node);
            }
        });
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
        mount.perform("truncate", path, () -> real.truncate(size));
        return this;
    }

    @Override
    public long size() throws IOException {
        return mount.perform("measure", path, real::size);
    }

    @Override
    public MemorySegment map(MapMode mode, long position, long size, Arena arena) throws IOException {
        return mount.perform("map", path, () -> real.map(mode, position, size, arena));
    }

    @Override
    public MappedByteBuffer map(MapMode mode, long position, long size) throws IOException {
        return mount.perform("map", path, () -> real.map(mode, position, size));
    }

    @Override
    public FileLock tryLock(long position, long size, boolean shared) throws IOException {
        // Apart from taking the lock, since no kernel grants one and reports an error.
        mount.perform("lock", path, () -> null);
        Locks.Held wanted = new Locks.Held(mount, node, position, size, shared);
        synchronized (disk) {
            if (mount.isDead() || !disk.locks.tryAcquire(wanted)) {
                return null;
            }
        }
        return new FileLock(this, position, size, shared) {
            @Override
            public boolean isValid() {
                synchronized (disk) {
                    return disk.locks.holds(wanted);
                }
            }

            @Override
            public void release() {
                synchronized (disk) {
                    disk.locks.release(wanted::equals);
                }
            }
        };
    }

    /** Closing any channel drops all of the process's locks on the file. */
    @Override
    protected void implCloseChannel() throws IOException {
        real.close();
        synchronized (disk) {
            disk.locks.release(lock -> lock.owner() == mount && lock.file() == node);
        }
    }

    @Override
    public long position() throws IOException {
        return real.position();
    }

    @Override
    public FileChannel position(long position) throws IOException {
        real.position(position);
        return this;
    }

    @Override
    public long read(ByteBuffer[] targets, int offset, int length) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long transferTo(long position, long count, WritableByteChannel target) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long transferFrom(ReadableByteChannel source, long position, long count) {
        throw new UnsupportedOperationException();
    }

    @Override
    public FileLock lock(long position, long size, boolean shared) {
        throw new UnsupportedOperationException();
    }
}
