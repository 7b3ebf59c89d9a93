package omnigraph.graph.disk;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import omnigraph.graph.disk.Fault.Effect;

/** One process's use of the disk. Every operation passes through {@link #perform}. */
public final class Mount {
    interface Operation<T> {
        T run() throws IOException;
    }

    /** What is left of an operation that fails on its way. */
    interface Botch {
        Botch NO_TRACE = _ -> {};

        void leave(double progress) throws IOException;
    }

    final Disk disk;

    private final MountedFileSystem fileSystem = new MountedFileSystem(this);
    private CompletableFuture<Void> stalled = new CompletableFuture<>();
    private CompletableFuture<Void> resumed = new CompletableFuture<>();
    private Fault armed;
    private int countdown;
    private String struck;
    private int failures;
    private boolean dead;

    Mount(Disk disk) {
        this.disk = disk;
    }

    /** The top of the disk, as this process sees it. */
    public Path top() {
        return fileSystem.wrap(disk.top);
    }

    /** Ends the stall of an earlier fault. The result completes if this one stalls an operation. */
    public CompletableFuture<Void> arm(Fault fault) {
        synchronized (disk) {
            resume();
            armed = fault;
            countdown = fault.after();
            struck = null;
            stalled = new CompletableFuture<>();
            resumed = new CompletableFuture<>();
            return stalled;
        }
    }

    public void resume() {
        synchronized (disk) {
            resumed.complete(null);
        }
    }

    /** The operation that the fault struck, or null if the process did not get that far. */
    public String disarm() {
        synchronized (disk) {
            armed = null;
            resume();
            return struck;
        }
    }

    /** Every later operation fails, and the process's locks are free. */
    public void crash() {
        synchronized (disk) {
            dead = true;
            disk.locks.release(lock -> lock.owner() == this);
        }
    }

    public boolean isDead() {
        synchronized (disk) {
            return dead;
        }
    }

    /** How many operations were made to fail. */
    public int failures() {
        synchronized (disk) {
            return failures;
        }
    }

    <T> T perform(String verb, Path path, Operation<T> operation) throws IOException {
        return perform(verb, path, false, operation, Botch.NO_TRACE);
    }

    <T> T perform(String verb, Path path, boolean takesSpace, Operation<T> operation, Botch botch) throws IOException {
        Fault fault = awaitFault(verb, path, takesSpace);
        synchronized (disk) {
            if (dead) {
                throw failure("the process is dead");
            }
            Effect effect = fault == null ? Effect.NONE : fault.effect();
            if (effect == Effect.FILL) {
                disk.setFull(true);
                botch.leave(fault.progress());
            }
            if (takesSpace && disk.isFull()) {
                throw failure("No space left on device");
            }
            switch (effect) {
                case NONE, FILL -> {
                    return operation.run();
                }
                case LOSE_ACKNOWLEDGEMENT -> operation.run();
                case FAIL -> botch.leave(fault.progress());
                case CRASH -> {
                    botch.leave(fault.progress());
                    crash();
                }
                case POWER_LOSS -> {
                    botch.leave(fault.progress());
                    disk.cutPower();
                }
            }
            throw failure("Input/output error");
        }
    }

    private IOException failure(String message) {
        failures++;
        return new IOException(message);
    }

    /** The fault that is due at this operation, if any, once its stall is over. */
    private Fault awaitFault(String verb, Path path, boolean takesSpace) {
        Fault fault;
        CompletableFuture<Void> until;
        synchronized (disk) {
            fault = armed;
            if (fault == null || (fault.effect() == Effect.FILL && !takesSpace)) {
                return null;
            }
            String operation = verb + " " + disk.top.relativize(path);
            if (!operation.matches(fault.among()) || countdown-- > 0) {
                return null;
            }
            armed = null;
            struck = operation;
            if (!fault.stalls()) {
                return fault;
            }
            until = resumed;
            stalled.complete(null);
        }
        until.join();
        return fault;
    }
}
